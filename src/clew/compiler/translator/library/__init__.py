"""Python's built-ins and the common parts of its library, written in Python to be compiled.

These functions are never run as they stand. They are translated with the rules that call them, for
the kinds that they are given, so `isinstance` and tests of None cost nothing. In a module that sets
`IS_CHECKED = False`, integers wrap round and indices are not tested.
"""

from clew.compiler.translator.library import formats, iterators  # noqa: F401 (they only register)
