"""`clew.precompile`: small jobs that between them call every kernel with every set of types.

A kernel is compiled for the types of its arguments, and these differ with the map's costs, with
its shape and with whether the search is traced. `.ci/run` fails if a test needs one that is missed.
"""
