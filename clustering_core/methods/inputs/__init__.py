"""Training data that stays on the device, and its augmented views."""
