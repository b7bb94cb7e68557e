"""Checking and unpacking what callers send."""
