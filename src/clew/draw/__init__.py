"""From scenes to pictures. Each folder imports only from those below it.

animation  A trace as a GIF.
backends   Primitives as SVG, PNG or PDF, and scenes as text.
compose    Subjects and results as figures, figures as layout boxes, and boxes as pages.
paint      A scene as primitives: boxes, strokes, discs, text and bitmaps, in pixels.

A subject is what is saved: a board (see `clew.core.drawable`), a problem, a scene or a trace.
A figure is one subject as panels, each a scene with a caption.
"""
