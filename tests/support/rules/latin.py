"""Latin squares, as a reversible class on a list of lists with None for a blank."""


class Latin:
    def __init__(self, side):
        self.side, self.rows, self.__filled = side, [[None] * side for _ in range(side)], 0

    def moves(self):
        r, c = divmod(self.__filled, self.side)
        column = [row[c] for row in self.rows]
        yield from (ch for ch in "ABCDEF"[: self.side] if ch not in self.rows[r] + column)

    def write(self, letter):
        r, c = divmod(self.__filled, self.side)
        self.rows[r][c] = letter

    def do(self, letter):
        self.write(letter)
        self.__filled += 1

    def undo(self, letter):
        self.__filled -= 1
        self.write(None)

    def is_goal(self):
        return all(None not in row for row in self.rows)

    def snapshot(self):
        return tuple(map(tuple, self.rows))


problem = Latin(4)
