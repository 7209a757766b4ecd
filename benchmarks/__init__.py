"""Measurements beside other Markov libraries. docs/performance.md says how to run them."""
