"""The scorer service: a posting becomes a Job; a Resume and a Job make a Match."""
