"""The engine for rules written in Python. Only a large, explicit graph brings Numba.

Glossary
    problem    The user's object. It saves state by *snapshots*, or by *reversible* moves.
    cursor     Any problem seen as one state that is moved and moved back: depth-first searches.
    space      Any problem seen as many states at once: breadth-first and best-first searches.
    key        What tells states apart: a snapshot itself, or a reversible problem's `key()`.
    expand     To ask for a state's moves. All but breadth-first search test for the goal then.
    generate   To make one move.
"""
