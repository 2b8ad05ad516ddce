"""What participants answered: one table, from a study or a file, and the tasks that fill it."""
