"""Everything that shows learned text. hearing.py decides what may be shown where."""
