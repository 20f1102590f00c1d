import numpy as np

import clew
from clew.player import wire_format
from clew.player.trace_payload import packed_trace
from clew.player.verdicts import verdict_of
from clew.puzzles import Frogs, Queens


def test_arrays_follow_the_json_at_multiples_of_eight():
    data = wire_format.pack([np.array([7], np.uint8), np.array([-2], np.int32)])
    text = b'[{"$":["uint8",0,1]},{"$":["int32",8,1]}]'
    assert data == b")\0\0\0" + text + bytes(3) + b"\7" + bytes(7) + b"\xfe\xff\xff\xff" + bytes(4)
    assert [array.tolist() for array in wire_format.unpack(data)] == [[7], [-2]]


def test_the_route_is_kept_apart_from_the_board_until_the_end():
    grid = clew.Grid([[0, 0, 0]])
    result = grid.shortest_path((0, 0), (0, 2), trace=True)
    payload = packed_trace(result.trace, grid, result)
    assert [shape["points"] for shape in payload["ending"]] == [[0, 0, 0, 2]]
    assert sorted(shape["text"] for shape in payload["board"]["shapes"]) == ["G", "S"]


def test_only_a_problem_that_asks_gets_artwork():
    views = [
        packed_trace(clew.find_path(each, trace=True).trace, each)["skin"]
        for each in (Frogs(1), Queens(4))
    ]
    assert views == ["pond", None]


def test_a_verdict_gives_a_cost_only_if_it_is_not_the_number_of_moves():
    results = [clew.Grid(costs=[[1, cost, 1]]).shortest_path((0, 0), (0, 2)) for cost in (1, 2.5)]
    assert [*map(verdict_of, results)] == ["Solved in 2 moves", "Solved in 2 moves, cost 3.5"]
