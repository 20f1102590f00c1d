"""`python -m clew` is the `clew` command."""

from clew.cli.app import main

main()
