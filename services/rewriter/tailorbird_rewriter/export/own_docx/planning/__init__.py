"""Chooses the edits that the DOCX has room and a place for. Nothing here changes it."""
