"""Contraction hierarchies: time spent once on a graph, for exact queries in microseconds.

    contraction.py  Removing nodes in rounds, least important first.
    witness.py      Which shortcuts keep the distances when a node goes.
    hierarchy.py    The result, with a table of distances among its highest nodes.
    upward.py       The search upwards from both ends.
    guided.py       The same as A*, for graphs on which many paths tie.
    landmarks.py    Its heuristic.
    paths.py        The unpacking of shortcuts.
    restore.py      A hierarchy from its stored outline, with nothing taken on trust.
    edge_lists.py   The form of graph that all of them read.
    tasks.py        Long jobs in short steps, on several threads.

Notation
    shortcut  An edge that stands for two, which meet at its `middle`.
    witness   A path round a node that is as cheap as the one through it, and so spares a shortcut.
    rank      A node's place in the order of removal. In a hierarchy it is the node's number.
    core      The nodes of highest rank, between which no search is needed.

Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies", 2008. The table follows Arz,
Luxen and Sanders, "Transit Node Routing Reconsidered", 2013.
"""
