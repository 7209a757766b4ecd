"""Running use cases: their transactions, their order, and what must follow them."""
