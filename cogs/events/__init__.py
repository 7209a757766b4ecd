"""What the bot does unasked: following Discord's events, and the clock."""
