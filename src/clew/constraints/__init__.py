"""Constraint satisfaction: the solver behind `Constraints`, large Sudokus and Sudoku variants.

variable    something that takes one of a list of values
atom        the claim that a variable has one of its values; a variable's atoms are consecutive
literal     `2 * atom` asserts an atom, and `2 * atom + 1` denies it
rivals      the atoms that an atom rules out in other variables
propagator  a sum, table or function, which rules out atoms and says why only when asked
scope       the variables of a propagator
"""
