"""Finding learned messages for a moderator. sight.py decides what they may be shown."""
