"""From a scene to drawing primitives."""
