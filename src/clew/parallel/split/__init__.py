"""A depth-first search that is split among workers, or saved as it goes."""
