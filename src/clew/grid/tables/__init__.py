"""What is precomputed from the map for one size of unit, and repaired after an edit."""
