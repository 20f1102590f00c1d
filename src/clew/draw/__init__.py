"""From scenes to pictures. Nothing here knows a domain.

subject   What is saved: a board that has `scene(result)`, a problem, a scene or a trace.
drawing   All that one file is to show: subjects, their results and the options.
figure    One subject as panels, each a scene with a caption: a board, or a solution's states.
block     A rectangle of a page, whose size is known before its place is.
mark      A box, stroke, disc, text or bitmap, in pixels from a page's top left.

A drawing becomes figures, then blocks, then a page of marks. The renderers `svg`, `png` and `pdf`
draw marks and decide nothing. `saving` has the table of formats, and `palette` every colour.
"""
