"""Lines that can be sung: couplets, and whole songs."""
