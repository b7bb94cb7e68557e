"""Divides the lines into the header and the sections, and tells each section's kind."""
