"""Solving as a person does, for hints and levels."""
