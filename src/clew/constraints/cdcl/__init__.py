"""Conflict-driven clause learning (CDCL) over finite domains, with lazy clause generation."""
