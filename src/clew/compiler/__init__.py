"""A user's own rules, compiled into the search loops.

The user's object becomes one record, with a field for each attribute, and its methods become
functions of that record. Each loop is compiled anew round those functions, which it inlines.
The loops follow the Python engine step for step, and so give the same solutions in the same order.
Where a compiled operation could differ from Python's, the search begins again in Python.
"""
