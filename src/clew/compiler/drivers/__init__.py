"""Python's side of each compiled loop: its limits, its growing tables, and the paths it finds."""
