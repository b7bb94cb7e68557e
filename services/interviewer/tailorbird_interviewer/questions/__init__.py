"""Choosing and writing the next question."""
