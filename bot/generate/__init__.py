"""Making lines from counts: sampling, walking and ranking. The random generator is passed in."""
