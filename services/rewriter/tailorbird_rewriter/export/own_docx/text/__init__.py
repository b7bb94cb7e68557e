"""Finds a line's characters in the DOCX, and works out the least change that rewords them."""
