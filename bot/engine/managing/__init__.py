"""A server's settings as a whole: changing many at once, showing them, and who changed them."""
