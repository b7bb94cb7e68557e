"""The report after an interview, and the preparation sheet before one."""
