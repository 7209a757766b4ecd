"""The Discord side: each cog parses, calls the engine, and words the answer."""
