import heapq
import random
import shutil
from pathlib import Path

import numba
import pytest

from clew.native import radix_heap
from clew.native.kernel import direct_call, kernel
from clew.native.radix_heap import last_key, pop, push


@kernel
def put(queue, key, item):
    push(queue, key, item)


@kernel
def take(queue):
    item = pop(queue)
    return last_key(queue), item


@pytest.mark.parametrize("spread", [3, 1000, 2**40, 2**52])
def test_the_queue_agrees_with_a_binary_heap(spread):
    rng = random.Random(spread)
    queue, heap, keys, floor = radix_heap.new_queue(), [], [], 0
    for _ in range(3000):
        if heap and rng.random() < 0.45:
            floor, item = take(queue)
            assert floor == heapq.heappop(heap) == keys[item]
        else:
            keys.append(floor + rng.randrange(spread))
            heapq.heappush(heap, keys[-1])
            put(queue, keys[-1], len(keys) - 1)


PROGRAM = """
from clew.core.limits import compile_hooks
from clew.native.kernel import kernel
from parts import STEP, double

@kernel
def compute(value):
    return double(value) + STEP

compile_hooks.append(lambda advice: print("compiling", advice))
print(compute(10))
"""
PARTS = """
from clew.native.kernel import helper
STEP = {}
@helper
def double(value):
    return {} * value
"""


def test_the_cache_notices_edits_elsewhere_and_survives_damage(write, python, tmp_path):
    def run(step, factor):
        write(PARTS.format(step, factor), "parts.py")
        return python(
            program, PYTHONDONTWRITEBYTECODE="1", NUMBA_CACHE_DIR=str(tmp_path)
        ).stdout.split()

    program = write(PROGRAM, "program.py")
    assert run(1, 2) == ["compiling", "21"]
    assert run(1, 2) == ["21"]
    assert run(1, 3) == ["compiling", "31"]
    (cached,) = tmp_path.rglob("*.nbc")
    cached.write_bytes(cached.read_bytes()[:500])
    assert run(1, 3) == ["compiling", "31"]
    assert run(1, 3) == ["31"]


@pytest.mark.parametrize(
    ("parts", "step"),
    [
        ("STEP = {}", "parts.STEP"),
        ("import numpy; STEP = numpy.zeros(6).reshape({}, -1)", "len(parts.STEP)"),
        ("import numpy; STEP = numpy.arange(9999), 0; STEP[0][5000] = {}", "parts.STEP[0][5000]"),
    ],
)
def test_it_notices_a_constant_that_is_read_from_a_module(write, python, tmp_path, parts, step):
    rules = PROGRAM.replace("from parts import STEP, double", "import parts")
    program = write(rules.replace("double(value) + STEP", f"value + {step}"), "program.py")
    for value in (1, 2):
        write(parts.format(value), "parts.py")
        done = python(program, PYTHONDONTWRITEBYTECODE="1", NUMBA_CACHE_DIR=str(tmp_path))
        assert done.stdout.split() == ["compiling", str(10 + value)]


def test_variants_that_were_compiled_at_once_stay_apart(tmp_path, monkeypatch):
    """As two processes that do not see each other's files: each has a folder, to be merged."""

    def half(number, _):
        return number / 2

    for number in (1.5, 1):
        monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / str(number)))
        kernel(half)(number, None)
    (ours,), (theirs,) = (tmp_path / "1").iterdir(), (tmp_path / "1.5").iterdir()
    for file in theirs.iterdir():
        if file.suffix != ".nbc" or not (ours / file.name).exists():
            shutil.copy(file, ours)
    loaded = kernel(half)
    assert direct_call(loaded)(5.5, None) == 2.75 and direct_call(loaded)(5, None) == 2.5
    assert not loaded.stats.cache_misses


def test_a_cache_that_is_no_longer_writable_is_still_read(write, python, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    write(PARTS.format(1, 2), "parts.py")
    program = write(PROGRAM, "program.py")
    assert python(program).stdout.split() == ["compiling", "21"]
    assert python(program, NUMBA_CACHE_LOCATOR_CLASSES="ZipCacheLocator").stdout.split() == ["21"]


def test_kernels_run_with_nowhere_to_cache(write, python):
    write(PARTS.format(1, 2), "parts.py")
    done = python(write(PROGRAM, "program.py"), NUMBA_CACHE_LOCATOR_CLASSES="ZipCacheLocator")
    assert "NUMBA_CACHE_DIR" in done.stdout and done.stdout.split()[-1] == "21"


PLAIN = {
    "grid/planners/test_against_dijkstra.py": (
        "(options_combine and tenths) or (field and zeros) or (batches and uniform)"
    ),
    "grid/planners/test_any_angle.py": "visibility and 1-3 or fractions or trace",
    "grid/counting/test_counting.py": "(networkx and 0) or outgrow",
    "grid/planners/test_delta_stepping.py": "oracle and spikes",
    "grid/planners/test_detour.py": "(exists and rule1) or trace",
    "maze/generators/test_generators.py": "keeps_its_maze or (carves and small) or numbers",
    "maze/test_measure.py": "difficulty_counts and prim",
}


@pytest.mark.parametrize("file", PLAIN)
def test_kernels_are_plain_python_too(python, file):
    tests, chosen = Path(__file__).parent.parent / file, PLAIN[file]
    done = python("-m", "pytest", "-qx", tests, "-k", chosen, NUMBA_DISABLE_JIT="1")
    assert done.returncode == 0, done.stdout


def test_importing_clew_loads_nothing_heavy(python):
    done = python("-c", "import sys, clew.cli.app; print({'numba', 'numpy'} & {*sys.modules})")
    assert done.stdout == "set()\n"
