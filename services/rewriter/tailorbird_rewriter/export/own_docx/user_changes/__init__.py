"""Writes what the user added, deleted, moved or corrected, before any edit."""
