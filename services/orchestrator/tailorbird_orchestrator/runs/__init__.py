"""What a user does with a run: starting, watching, reviewing and exporting it."""
