"""What every search shares: results, limits, traces, scenes, files and errors. No Numba."""
