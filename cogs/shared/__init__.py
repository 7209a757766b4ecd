"""What the cogs have in common: Discord's things in the engine's terms, and answering."""
