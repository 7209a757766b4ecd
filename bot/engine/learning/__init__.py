"""Text coming in and going again: messages, history, files, forgetting and export."""
