"""Slash commands, message menus and their buttons."""
