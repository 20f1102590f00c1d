"""The events of a search: their log, the `Trace` that reads it, and its file."""
