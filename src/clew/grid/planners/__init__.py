"""The search algorithms.

Each planner is a module with `find_route(context, choice, start, goals)`, named by its row in
`clew.core.methods`. It returns a `Route`, or None if no goal can be reached.
"""
