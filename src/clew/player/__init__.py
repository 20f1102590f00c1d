"""Traces and scenes for the player, which runs in a browser and knows no puzzle's rules.

A payload is JSON with arrays in it (see `wire_format`). A trace's payload lacks the labels and
scenes of its states: a saved page adds them all, and the studio sends each on demand. Three keys:

layers  The strokes of each stage of a planner, which the player can show or hide.
fences  The thin walls between cells, as two boolean arrays.
skin    The artwork that a problem asks for with `__clew_view__`.

The scripts are in `static`, where `player.js` is the place to start.
"""
