"""A trace as the frames of a GIF."""
