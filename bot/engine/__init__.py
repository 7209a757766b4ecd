"""The use cases: the one API for the cogs and the command line. usecase.py says how to call one."""
