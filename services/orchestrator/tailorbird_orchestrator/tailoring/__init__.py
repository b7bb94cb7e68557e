"""The tailoring graph, its steps, and the owner that drives it."""
