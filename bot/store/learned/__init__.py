"""Learned text, and the sources and imports that it belongs to."""
