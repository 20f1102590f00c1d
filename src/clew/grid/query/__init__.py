"""From the arguments of a call to its `Result`: checks, the choice of planner, and batches."""
