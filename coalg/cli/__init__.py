"""The `coalg` command."""
