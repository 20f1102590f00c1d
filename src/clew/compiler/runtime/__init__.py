"""A program for one set of rules, its machine code, and the memory that it runs in."""
