"""Tables of costs, and NumPy's arrays."""

import json
from io import BytesIO
from math import inf, nan

import numpy as np
import pytest
from support.command import answers

import clew

COSTS = [[1, 2.5, 12, 1], [3, inf, 1, 7], [1, 1, 0.25, 2]]
CLEAN = "1,2.5,12,1\n3,inf,1,7\n1,1,0.25,2\n"


def each_row(pattern, text=CLEAN):
    return "".join(pattern.format(row, number) for number, row in enumerate(text.split()))


SAME_TABLE = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("2.5", '"2,5"').replace("0.25", '"0,25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "savetxt": "# a hill\n" + "".join(" ".join(f"{n:.18e}" for n in row) + "\n" for row in COSTS),
    "quoted": each_row('"{}"\n').replace(",", '","'),
    "hash for a wall": CLEAN.replace("inf", "#"),
    "X for a wall": CLEAN.replace("inf", "X"),
    "Infinity": CLEAN.replace("inf", "Infinity"),
    "title and caption": f"Hill 12,,,\n\n{CLEAN},,,\nSurveyed in 2020, by me\n",
    "size": f"3,4\n{CLEAN}",
    "empty margins": ",,,,,\n" + each_row(",{},\n") + ",,,,,\n",
    "named columns": f"A,B,C,D\n{CLEAN}",
    "pandas": ",0,1,2,3\n" + each_row("{1},{0}\n"),
    "pandas without an index": "0,1,2,3\n1.0,2.5,12.0,1.0\n3.0,inf,1.0,7.0\n1.0,1.0,0.25,2.0\n",
    "R": '"","V1","V2","V3","V4"\n' + each_row('"{1}",{0}\n'),
    "tabs after the rows": CLEAN.replace("\n", "\t\n"),
    "page break and end mark": f"{CLEAN}\f\n\x1a",
    "JSON": json.dumps(COSTS),
    "indented JSON": json.dumps(COSTS, indent=2),
    "Python": "# A hill\ncosts = [\n" + each_row("    [{}],  # row {}\n") + "]\nstart = (0, 0)\n",
    "a printed array": str(np.array(COSTS)),
    "an array's repr": repr(np.array(COSTS)),
    "C": "double costs[3][4] = {\n" + each_row("  {{{}}},\n") + "};\n",
    "a remark with brackets": f"ends: ((0, 0), (2, 3))\n{CLEAN}",
    "named rows": each_row("row {1},{0}\n"),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_the_same_table_as_people_save_it(write, name):
    assert clew.load(write(SAME_TABLE[name])).costs.tolist() == COSTS


@pytest.mark.parametrize(
    ("text", "options", "costs"),
    [
        ("1,2,3\n4,5,6", {}, [[1, 2, 3], [4, 5, 6]]),
        ("1,1,1\n1,1,1", {}, [[1, 1, 1], [1, 1, 1]]),
        ("1,#,1\n1,1,1", {}, [[1, inf, 1], [1, 1, 1]]),
        ("1,1,1\n1,9,1", {}, [[1, 1, 1], [1, 9, 1]]),
        ("5,7,2", {}, [[5, 7, 2]]),
        ("4,0,3\n4,5,6", {}, [[4, 0, 3], [4, 5, 6]]),
        ("4,0,3\n4,5,-1", {"wall": "0,-1"}, [[4, inf, 3], [4, 5, inf]]),
        ("4,,3\n4,5,lake", {"wall": ["empty", "lake"]}, [[4, inf, 3], [4, 5, inf]]),
        ("4,NaN\n4,5", {"wall": nan}, [[4, inf], [4, 5]]),
        ("0,1,2\n3,4,5", {"header": False}, [[0, 1, 2], [3, 4, 5]]),
        ("0,1,2\n3,4,5", {"header": True}, [[3, 4, 5]]),
        ("0,255\n0,0", {"wall": 255}, [[1, inf], [1, 1]]),
        ("0,1,0\n0,0,0", {}, [[1, inf, 1], [1, 1, 1]]),
        ("0,1,0\n0,0,0", {"wall": 0}, [[inf, 1, inf], [inf, inf, inf]]),
        ("0,1,0\n0,0,0", {"wall": inf}, [[0, 1, 0], [0, 0, 0]]),
    ],
)
def test_what_the_numbers_mean(write, text, options, costs):
    assert clew.load(write(text), **options).costs.tolist() == costs


def test_a_cost_far_down_makes_a_table_of_zeros_and_ones_one_of_costs(write):
    grid = clew.load(write("1,0,1,1\n" * 3000 + "1,1,1,2.5\n"))
    assert grid[0, 0] == 1 and "0 costs nothing" in grid.legend


def test_marks(write):
    status, [answer] = answers("solve", write("S,9,G\n2,3,2\n"))
    assert (status, answer["cost"], answer["path"][-1]) == (0, 8, [0, 2])
    grid = clew.load(write("a,19,b\n2,3,2\n"), start_mark="a", goal_mark="b")
    assert (grid.start, grid.goals) == ((0, 0), [(0, 2)])


def test_digits_that_mark_the_ends_of_a_maze_are_no_costs(write):
    path = write("2,1,3\n0,1,0\n0,0,0\n")
    assert clew.load(path, start_mark="2", goal_mark="3").shortest_path().cost == 6
    with pytest.raises(clew.InputError, match="--start-mark"):
        clew.load(path)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("4,5,6\n4,5\n7,8,9", {}, "line 2: the row has 2 cells"),
        ("4,5,6\n4,,6", {}, "line 2: field 2 is empty.*--wall 'empty'"),
        ("4,5,1o\n4,5,6", {}, "line 1: field 3 is '1o'"),
        ("4,5,6\n4,5,water", {}, "line 2: field 3 is 'water'"),
        ("4,5,6\n4,5,1_0", {}, "field 3 is '1_0'"),
        ('4,5,6\n4,5,"1,234"', {}, "line 2: 1,234 may be 1234 or 1.234"),
        ("4;5;6\n4;5;1.23,5", {}, "field 3 is '1.23,5'"),
        ("4,5\n-1,6", {}, r"cell \(1, 0\) holds -1.*--wall=-1"),
        ("4.5;5,5\n1.200;6", {}, "line 2: 1.200 may be 1200 or 1.2"),
        ("$4,5,6\n$3,5,6", {}, "line 1: field 1 is '.4'"),
        ("[[4, , 5], [6, 7, 8]]", {}, "row 1: field 2 is empty"),
        ("[[4, 5], [6, seven]]", {}, "row 2: field 2 is 'seven'"),
        ("[[4, 5],\n [6, 7],\n [8,", {}, "line 2: .* breaks off"),
        ("a = [[4, 5], [6, 7]]\nb = [[4, 5], [6, 8]]", {}, "line 2: a second map"),
        (str(np.full((40, 40), 5)), {}, "line 3: .* breaks off"),
        ("4,5\nnan,6", {}, "--wall=nan"),
        ("0,255\n0,0", {}, "only 0 and 255"),
        ("0,1,2\n3,4,5", {}, "--header or --no-header"),
        ("S,5,S\n4,5,G", {}, "second start"),
        (CLEAN, {"wall": 99}, "no cell holds 99"),
        (CLEAN, {"wall": "lake"}, "no cell holds 'lake'"),
        (CLEAN, {"start_mark": "a"}, "no cell holds 'a'"),
    ],
)
def test_bad_tables(write, text, options, message):
    with pytest.raises(clew.InputError, match=message):
        clew.load(write(text), **options)


def npy(array):
    np.save(file := BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("kind", [bool, np.uint8, ">i4", np.float16, float])
def test_an_array_of_zeros_and_ones_is_walls(write, kind):
    path = write(npy(np.array([[0, 1, 0], [0, 0, 0]], kind)))
    assert clew.load(path).costs.tolist() == [[1, inf, 1], [1, 1, 1]]
    assert clew.load(path, wall=False).walls.tolist() == [[1, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("kind", ["<f4", ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_any_other_array_is_costs(write, kind, order):
    path = write(npy(np.array(COSTS, kind, order=order)))
    assert clew.load(path).costs.tolist() == COSTS
    assert answers("solve", path, "--start", "0,0", "--goal", "2,3")[1][0]["cost"] == 7.25


def test_an_occupancy_grid_and_a_map_that_is_all_wall(write):
    grid = clew.load(write(npy(np.array([[0, 100], [-1, 0]], np.int8))), wall=[-1, 100])
    assert grid.costs.tolist() == [[1, inf], [inf, 1]] and "wall -1 and 100" in grid.legend
    assert clew.load(write(npy(np.ones((2, 2), bool)))).walls.all()


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the pickle was loaded",)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(np.array([[Trap()]])), "pickled objects"),
        (npy(np.array([["a"]])), "save an array of numbers"),
        (npy(np.ones((2, 2), complex)), "save an array of numbers"),
        (npy(np.ones((2, 2, 2, 3))), r"not one of shape \(2, 2, 2, 3\)"),
        (npy(np.ones((0, 2))), "at least one cell"),
        (npy(np.ones((9, 9)))[:-1], "cut short"),
        (npy(np.ones((9, 9)))[:40], "header is damaged"),
        (
            npy(np.ones((9, 9))).replace(b"(9, 9), }        ", b"(99999, 99999), }"),
            "over the limit",
        ),
        (npy(np.array([[1, nan]])), r"cell \(0, 1\) holds nan"),
    ],
    ids=range(9),
)
def test_bad_arrays(write, data, message):
    with pytest.raises(clew.InputError, match=message):
        clew.load(write(data))


def test_a_remark_in_brackets_is_not_the_map(write):
    grid = clew.load(write("ends: ((0, 0), (1, 2))\n4,inf,5\n6,7,inf\n"))
    assert grid.costs.tolist() == [[4, inf, 5], [6, 7, inf]]


def test_nested_lists_longer_than_the_opening(write):
    costs = np.arange(6000).reshape(2, 3000) + 2
    assert np.array_equal(clew.load(write(json.dumps(costs.tolist()))).costs, costs)
