"""Decoding images, and the grid whose cells are their pixels."""
