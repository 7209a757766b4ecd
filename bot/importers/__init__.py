"""Reads the files that people bring, as plain messages. Knows nothing of the database."""

from bot.importers.folders import files
from bot.importers.reading import Reading, read

__all__ = ["Reading", "files", "read"]
