"""Which pairs are allowed, and which of them tells most."""
