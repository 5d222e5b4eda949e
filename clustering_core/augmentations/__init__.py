"""Random changes to pictures, texts and table rows."""
