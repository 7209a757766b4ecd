"""The database as a whole: connecting to it, its file, and its locks."""
