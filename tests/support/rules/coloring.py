"""Colour a map, as a reversible class that keeps a dict, a list of strings and a stack of sets."""

from collections import defaultdict

BORDERS = "WA-NT WA-SA NT-SA NT-Q SA-Q SA-NSW SA-V Q-NSW NSW-V V-T T-X X-WA"


class Coloring:
    colors = frozenset({"red", "green", "blue", "grey"})

    def __init__(self):
        self.near = defaultdict(list)
        for one, other in (border.split("-") for border in BORDERS.split()):
            self.near[one].append(other)
            self.near[other].append(one)
        self.todo, self.chosen, self.used = sorted(self.near), {}, [frozenset()]

    @property
    def region(self):
        return self.todo[-1]

    def moves(self):
        taken = {self.chosen.get(other) for other in self.near[self.region]}
        return [(self.region, color) for color in self.colors - taken]

    def do(self, move):
        self.chosen[self.todo.pop()] = move[1]
        self.used.append(self.used[-1] | {move[1]})

    def undo(self, move):
        del self.chosen[move[0]]
        self.todo.append(move[0])
        self.used = self.used[:-1]

    def cost(self, move):
        return 1 if move[1] in self.used[-1] else 10

    def is_goal(self):
        return not self.todo

    def snapshot(self):
        return dict(self.chosen)


problem = Coloring()
