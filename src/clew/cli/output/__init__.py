"""Where a command's answers go: the report, its files, pictures and progress."""
