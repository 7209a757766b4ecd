"""How words sound: rhymes and syllables."""
