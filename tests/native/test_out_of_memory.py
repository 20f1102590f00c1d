"""Under a cap on address space, which is raised until the job fits."""

import sys

import pytest

PROGRAM = """
import resource, numpy as np, psutil, clew

def walled(side):
    walls = np.zeros((side, side), bool)
    walls[:25, 10] = True
    return clew.Grid(walls)

def edited(grid):
    grid[0, 1] = grid[1, 0] = 3
    return grid.shortest_path((0, 0), (0, 20))

JOBS = [
    lambda grid: grid.shortest_path((0, 0), (0, 20)),
    lambda grid: grid.shortest_path((0, 0), (0, 20), fewest_turns=True),
    lambda grid: grid.any_angle_path((0, 0), (0, 20)),
    edited,
]
uncapped = resource.getrlimit(resource.RLIMIT_AS)
for job in JOBS:
    right, failures = job(walled(30)).cost, 0
    for megabytes in (4, 16, 32, 64, 128, 1000):
        grid = walled(2500)
        cap = psutil.Process().memory_info().vms + megabytes * 10**6
        resource.setrlimit(resource.RLIMIT_AS, (cap, uncapped[1]))
        try:
            job(grid)
        except MemoryError:
            failures += 1
        resource.setrlimit(resource.RLIMIT_AS, uncapped)
        assert job(grid).cost == right
    print(0 < failures < 6)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_a_grid_that_runs_out_of_memory_says_so_and_can_be_used_again(python):
    done = python("-c", PROGRAM)
    assert done.stdout.split() == ["True"] * 4, done.stderr
