"""Readers: each turns a source into the object that it describes."""
