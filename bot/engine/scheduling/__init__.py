"""Pieces that are posted at fixed times."""
