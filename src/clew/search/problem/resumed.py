"""A class of snapshots, searched from another start than its own."""


class Resumed:
    """The rules still see their own `start`, from which they may tell the goal."""

    def __init__(self, rules: object, start: object) -> None:
        self.own_rules, self.start = rules, start

    def __getattr__(self, name: str) -> object:
        return getattr(self.own_rules, name)
