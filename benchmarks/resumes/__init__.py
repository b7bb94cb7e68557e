"""Made-up resumes with known truth, in many layouts and formats."""
