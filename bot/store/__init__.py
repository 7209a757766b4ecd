"""The database: every SQL statement, and the format of what is stored."""
