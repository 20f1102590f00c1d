"""Conflict-driven clause learning (CDCL), for any size and any regions."""
