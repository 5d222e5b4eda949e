"""The networks of the named methods."""
