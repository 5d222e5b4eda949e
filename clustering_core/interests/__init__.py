"""What the user can ask for, each ending as a space in which distance means that."""
