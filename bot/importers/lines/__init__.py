"""Text that is read a line at a time: lyrics, chat logs, scripts and subtitles."""
