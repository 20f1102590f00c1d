"""From a user's methods to checked machine code, through Numba's pipeline."""
