"""What every search shares: results, limits and traces. Nothing here uses Numba."""
