"""Making lines from a chain. The random generator is passed in, and tuning.py has the numbers."""
