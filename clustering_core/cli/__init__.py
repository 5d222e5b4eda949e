"""The `regroup` command."""
