"""Who is calling, and what their plan allows."""
