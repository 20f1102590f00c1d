"""Shortening a polyline whose points are cells: shortcuts, then string pulling."""
