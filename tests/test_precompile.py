import pytest

import clew

AFTERWARDS = """
import numpy as np, clew
from numba.core import event

clew.precompile(["routes", "natural"])
with event.install_recorder("numba:compiler_lock") as waits:
    rng = np.random.default_rng(0)
    walls = rng.random((90, 70)) < 0.1
    walls[0, 0] = walls[-1, -1] = False
    ends = (0, 0), (89, 69)
    for grid in (clew.Grid(walls, rng.uniform(1, 9, walls.shape)), clew.Grid(walls, diagonal=True)):
        for _ in range(3):
            grid.shortest_path(*ends)
            grid.shortest_path(*ends, size=1, trace=True)
            grid[40:44, 30] = clew.WALL
    grid.any_angle_path(*ends)
    grid.find_path(*ends, polish="repeat")
    print(len(waits.buffer))
    clew.sudoku.solve("." * 81)
    print(len(waits.buffer) > 0)
"""


def test_no_call_in_those_parts_waits_for_the_compiler_or_the_cache(write, python):
    done = python(write(AFTERWARDS, "game.py"))
    assert done.stdout.split() == ["0", "True"], done.stderr


def test_progress_rises_from_nothing_to_all():
    shares = []
    clew.precompile(["sudoku", "sudoku"], progress=shares.append)
    assert shares == [0, 0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"parts": ["sudoku", "maps"]}, "routes, shapes"),
        ({"parts": 3}, "a list"),
        ({"progress": 3}, "progress"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(clew.InputError, match=message):
        clew.precompile(**arguments)


def test_the_command(python):
    assert python("-m", "clew", "precompile", "sudoku").returncode == 0
    nowhere = python("-m", "clew", "precompile", NUMBA_CACHE_LOCATOR_CLASSES="ZipCacheLocator")
    assert nowhere.returncode == 2 and "NUMBA_CACHE_DIR" in nowhere.stderr
