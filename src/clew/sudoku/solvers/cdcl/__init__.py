"""Conflict-driven clause learning, for any size and any regions."""
