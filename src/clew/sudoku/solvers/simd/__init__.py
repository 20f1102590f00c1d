"""The SIMD solver, which works on sixteen 9x9 boards at once."""
