"""Private sets: who may run them, and which totals leave them."""
