"""Putting a backup in place without undoing what people have chosen since."""
