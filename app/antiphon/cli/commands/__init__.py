"""One module per command, listed in `cli.main`. Each imports its work only when it runs."""
