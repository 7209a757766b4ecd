"""Stories: a cast, a stock of new sentences about it, and their order."""
