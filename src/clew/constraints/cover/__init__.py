"""Exact cover with colours, in the terms of Knuth's The Art of Computer Programming, 7.2.2.1.

item     something to be covered: a primary item exactly once, and a secondary item at most once
option   a set of items. Options may share a secondary item if they give it the same colour.
node     one item of one option
active   of an item, not yet covered; of an option, compatible with all that have been chosen
"""
