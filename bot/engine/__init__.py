"""The use cases: the one API for the cogs and the command line.

Each is a plain function. One that takes a `Db` only reads, and one that takes a `Ledger` writes;
the caller opens the transaction. The bot calls them through `service.Service`.
"""
