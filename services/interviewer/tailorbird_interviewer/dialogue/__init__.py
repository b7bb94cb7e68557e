"""What the candidate's replies mean, and what the interviewer says back."""
