"""Locks, wake-ups and dispatch: on one machine, or through Redis."""
