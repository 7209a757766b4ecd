"""The blocklist, and the spellings that it sees through."""
