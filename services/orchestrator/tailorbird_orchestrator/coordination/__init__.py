"""Executing jobs, and the locks and wake-ups that processes share."""
