"""Reading and checking a user's problem, and adapting it to the algorithms."""
