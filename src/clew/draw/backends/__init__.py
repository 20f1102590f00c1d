"""A page of primitives as SVG, PNG, PDF or text."""
