"""Tells what a piece of text is from its words alone: a title, a place, a role, an employer."""
