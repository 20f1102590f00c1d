"""From what is saved to the boxes of a page."""
