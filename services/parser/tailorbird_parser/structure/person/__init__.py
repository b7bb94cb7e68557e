"""Finds the candidate's name, and contact and personal details."""
