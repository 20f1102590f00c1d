"""The options of `clew precompile`."""

from typing import Annotated

import typer

from clew.cli.exit_codes import exit_on_error
from clew.warm_up import parts as warm_up


def precompile(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PART]...", help=f"Any of {', '.join(warm_up.PARTS)}. By default, all."
        ),
    ] = None,
) -> None:
    """Compile clew for this machine now, so that no later run waits for that.

    \b
    Examples:
      clew precompile
      clew precompile routes natural
    """
    with exit_on_error():
        from clew.native.cache import require_writable

        require_writable()
        warm_up.precompile(parts or None, progress=True)
