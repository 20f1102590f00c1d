"""Renderers: each turns a scene into one kind of picture, and knows no domain."""
