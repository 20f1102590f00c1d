"""How the lower layers show themselves in Jupyter, without importing the code that draws."""

from collections.abc import Callable

MimeBundle = dict[str, str]

renderers: list[Callable[[object], MimeBundle]] = []  # `import clew` registers the one.


def mime_bundle(value: object) -> MimeBundle:
    return renderers[-1](value)
