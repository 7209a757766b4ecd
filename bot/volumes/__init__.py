"""Learned messages as arrays of numbers: making volumes, counting them and searching them.

A volume is self-contained and never changes. Nothing here knows of the database.
"""
