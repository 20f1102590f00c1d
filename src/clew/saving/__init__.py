"""`clew.save`: which writer each suffix has, and the checks that come before writing."""
