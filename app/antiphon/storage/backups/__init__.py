"""A backup: one zip with every table at one moment, and the files that they refer to."""
