"""What reading and writing DOCX, PDF and Markdown have in common."""
