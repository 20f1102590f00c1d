"""Flood a board with one colour. A state is a tuple of strings, and the fill is recursive."""

start = ("rgbyrg", "bbyrgy", "gyrbbr", "yrggyb", "bgyrrg")


def region(board):
    seen = set()

    def visit(r, c):
        inside = 0 <= r < len(board) and 0 <= c < len(board[0])
        if inside and (r, c) not in seen and board[r][c] == board[0][0]:
            seen.add((r, c))
            for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
                visit(r + dr, c + dc)

    visit(0, 0)
    return seen


def moves(board):
    cells = region(board)
    for color in sorted(set("".join(board)) - {board[0][0]}):
        yield tuple(
            "".join(color if (r, c) in cells else old for c, old in enumerate(row))
            for r, row in enumerate(board)
        )


def is_goal(board):
    return len({ch for row in board for ch in row}) == 1


def estimate(board):
    return len(set().union(*board)) - 1
