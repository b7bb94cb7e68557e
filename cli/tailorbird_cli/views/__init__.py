"""How results look to people, and as JSON."""
