"""Changes the DOCX. `planned_edits` drives the rest."""
