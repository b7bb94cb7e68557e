"""Turns printed lines back into the lines that their writer typed."""
