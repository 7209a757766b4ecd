"""Reading and writing text: pure functions from a message to tokens and back."""
