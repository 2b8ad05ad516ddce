"""What is worked out from a study's answers: panel fits, and what the admin pages show."""
