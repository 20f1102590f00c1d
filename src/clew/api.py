"""The public verbs that are no method of a class."""

from collections.abc import Iterable, Iterator
from typing import Any

from clew.errors import InputError
from clew.files import FilePath
from clew.search.engine import Engine, engine_for
from clew.search.graphs import Graph
from clew.search.limits import Meter
from clew.search.neighbors import NeighborProblem
from clew.search.result import Result
from clew.search.trace import Trace, trace_for


def load(path: FilePath, **options: Any) -> Any:
    """The `Grid`, `Maze`, scenario set or Sudokus in a file, whose format is told by its content.

    A list that was saved as .json comes back as a list.
    The options are those of `clew solve` for that format, such as `diagonal=`, `wall=` or `box=`.
    Where a text can be read in two ways, `kind=` ("maze", "costs" or "sudoku") says which.
    """
    from clew.formats import readers
    from clew.formats.source import Source

    return readers.read(Source.of_file(path), **options)


def save(
    subject: Any,
    path: FilePath,
    *,
    result: Result | Iterable[Result] | None = None,
    title: str | None = None,
    paper: str | None = None,
    per_page: int | None = None,
) -> None:
    """Write a grid, maze, Sudoku, problem, scene or trace as .txt, .svg, .png, .pdf, .gif or .html.

    A .json file holds a grid, a maze, a Sudoku or a list of them whole, for `load`. As .txt they
    are refused unless they would read back the same.

    A `result` is drawn on it, and a GIF or a page plays that result's trace. A list in a PDF makes
    a book, on "a4" or "letter" `paper`, with `per_page` puzzles a page and the answers at the back.
    The file is replaced only once it is complete.
    """
    from clew.draw.saving import Target
    from clew.saving import FORMATS

    options = {"title": title, "paper": paper, "per_page": per_page}
    Target(path, options, formats=FORMATS).save(subject, result)


def compile(problem: Any) -> Any:
    """The same problem, searched at native speed.

    Its methods must keep to Numba's subset of Python, and its moves be integers. Its states are
    integers too, or else it is reversible, with its state in numbers and lists of numbers.
    """
    from clew.native.rules.compiled import Compiled

    if isinstance(problem, NeighborProblem):
        raise InputError(
            "only a class's methods are compiled; write this problem as a class with start, "
            "moves(state), apply(state, move) and is_goal(state)"
        )
    return problem if isinstance(problem, Compiled) else Compiled(problem)


def find_path(
    problem: Any,
    *,
    method: str | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    max_states: int | None = None,
    trace: bool | Trace = False,
    executor: Any = None,
    checkpoint: FilePath | None = None,
) -> Result:
    """Some path to a goal: the first that backtracking meets, unless a `method` is named.

    With an `executor`, it is the first that any worker meets.
    """
    engine = engine_of(problem, timeout, max_nodes, max_states, trace, executor, checkpoint)
    return engine.one("dfs" if method is None else method, shortest=False)


def shortest_path(
    problem: Any,
    *,
    method: str | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    max_states: int | None = None,
    trace: bool | Trace = False,
) -> Result:
    """A cheapest path to a goal, by the best method that the problem allows.

    `method` is "bfs", "dijkstra", "astar", "iddfs", "idastar" or "branch-and-bound".
    """
    return engine_of(problem, timeout, max_nodes, max_states, trace).one(method, shortest=True)


def all_paths(
    problem: Any,
    *,
    method: str | None = None,
    cheapest_first: bool = False,
    timeout: float | None = None,
    max_nodes: int | None = None,
    max_states: int | None = None,
    trace: bool | Trace = False,
    executor: Any = None,
    checkpoint: FilePath | None = None,
) -> Iterator[Result]:
    """Every path to a goal, lazily: depth-first, by fewest moves ("bfs") or cheapest first.

    An `executor` keeps the depth-first order. With a `checkpoint`, it goes on from the last path
    that an earlier call gave.
    """
    engine = engine_of(problem, timeout, max_nodes, max_states, trace, executor, checkpoint)
    return engine.all(method, cheapest_first)


def all_shortest_paths(
    problem: Any,
    *,
    timeout: float | None = None,
    max_nodes: int | None = None,
    max_states: int | None = None,
    trace: bool | Trace = False,
) -> Iterator[Result]:
    """Every cheapest path to a goal, lazily."""
    return engine_of(problem, timeout, max_nodes, max_states, trace).all_shortest()


def count_paths(
    problem: Any,
    *,
    timeout: float | None = None,
    max_nodes: int | None = None,
    max_states: int | None = None,
    trace: bool | Trace = False,
    executor: Any = None,
    checkpoint: FilePath | None = None,
) -> int:
    """The exact number of paths to a goal.

    `executor`, a `concurrent.futures.Executor` or a Dask client, shares the search among its
    workers. `checkpoint` is a file in which it is saved as it goes, and from which it resumes.
    """
    return engine_of(problem, timeout, max_nodes, max_states, trace, executor, checkpoint).count()


def state_graph(
    problem: Any,
    *,
    states: Iterable[Any] | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    max_states: int | None = None,
) -> Graph:
    """The states within reach, or those given, as `{state: {next state: cost}}`."""
    return engine_of(problem, timeout, max_nodes, max_states, False).graph(states)


def engine_of(
    problem: Any,
    timeout: float | None,
    max_nodes: int | None,
    max_states: int | None,
    trace: Any,
    executor: Any = None,
    checkpoint: FilePath | None = None,
) -> Engine:
    plain = engine_for(problem, Meter(timeout, max_nodes, max_states), trace_for(trace))
    if executor is None and checkpoint is None:
        return plain
    from clew.parallel.engine import SplitEngine

    return SplitEngine(plain, problem, executor, checkpoint)
