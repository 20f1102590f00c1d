import pytest

import clew

MAP = "type octile\nheight 3\nwidth 4\nmap\n.@GS\n.TW.\n....\n"
SCENARIOS = (
    "version 1\n0\tmaps/a b.map\t4\t3\t0\t0\t2\t0\t8\n1\tmaps/a b.map\t4\t3\t3\t2\t3\t1\t1.0\n"
)


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        "\ufeff" + MAP.replace("\n", " \r\n"),
        MAP.replace("\n", "\n\n"),
        MAP.upper(),
        MAP.lower(),
        "My level\n" + MAP,
        MAP.replace("height 3\nwidth 4", "width\t4\nheight\t3"),
    ],
)
def test_a_map(write, text):
    grid = clew.load(write(text, "any.name"))
    assert grid.walls.astype(int).tolist() == [[0, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]]
    assert (grid.diagonal, grid.cut_corners, grid.start, grid.goals) == (True, False, None, [])
    assert grid.frame.to_cell((3, 1)) == (1, 3) and grid.frame.to_xy((1, 3)) == (3, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP[:-5], "cut short, with 2 of its 3 rows"),
        (MAP[:-2], "line 7: the row has 3 cells"),
        (MAP + "....\n", "line 8: there are more rows"),
        (MAP[:20], "must end with the line 'map'"),
        (MAP.replace("width 4\n", ""), "gives no width"),
        (MAP.replace("3", "-3"), "line 2: the height must be"),
        (MAP.replace("T", "é"), "line 6: 'é' in column 1"),
        (MAP.replace("3", "99999").replace("4", "99999"), "over the limit"),
        (MAP.replace("4", "16384").replace("t 3", "t 16384"), "cut short"),
    ],
)
def test_a_bad_map(write, text, message):
    with pytest.raises(clew.InputError, match=message):
        clew.load(write(text))


@pytest.mark.parametrize(
    "text",
    [
        SCENARIOS,
        SCENARIOS.replace("version 1", "Version 1.0").replace("\n", "\r\n\r\n"),
        SCENARIOS.replace("\t", " "),
        SCENARIOS.replace("\t", ","),
        SCENARIOS.replace("\t", ";").replace("1.0", "1,0"),
        SCENARIOS.replace("maps/", "C:\\maps\\"),
        SCENARIOS.removeprefix("version 1\n"),
        "My queries\n" + SCENARIOS,
    ],
)
def test_scenarios(write, text):
    write(MAP, "a b.map")
    scenarios = clew.load(write(text))
    assert (scenarios.starts, scenarios.goals) == ([(0, 0), (2, 3)], [(0, 2), (1, 3)])
    costs = [query.grid.shortest_path(query.start, query.goal).cost for query in scenarios]
    assert costs == [query.length for query in scenarios] == [8, 1]


def test_the_map_can_be_elsewhere(write):
    with pytest.raises(clew.InputError, match="--map"):
        clew.load(write(SCENARIOS))
    assert clew.load(write(SCENARIOS), map=write(MAP, "other")).grid.shape == (3, 4)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("0 a b.map 4 3 0 0", "nine fields"),
        ("0 other.map 4 3 0 0 0 0 0", "not beside it"),
        ("0 a b.map 3 4 0 0 0 0 0", "3 wide"),
        ("0 a b.map 4 3 0 0 4 0 0", r"goal \(0, 4\) is outside"),
    ],
)
def test_a_bad_query(write, line, message):
    write(MAP, "a b.map")
    with pytest.raises(clew.InputError, match=f"line 4: .*{message}"):
        clew.load(write(SCENARIOS + line))


def test_a_bad_query_is_no_title(write):
    write(MAP, "a b.map")
    with pytest.raises(clew.InputError, match="line 2: a query needs"):
        clew.load(write("0 a b.map 4 3 0 0 0 0 0\n0 a b.map 4\n" + SCENARIOS))


def test_a_renamed_pair_stays_together(write):
    write(MAP, "level.map")
    assert len(clew.load(write(SCENARIOS, "level.map.scen"))) == 2


def test_a_scenario_file_that_has_been_through_a_table(write):
    write("type octile\nheight 1\nwidth 3\nmap\n...\n", "a.map")
    rows = (
        "version 1",
        "bucket,map,width,height,x1,y1,x2,y2,length",
        "0.0,a.map,3.0,1.0,0,0,2.0,0,2",
    )
    [query] = clew.load(write("\n".join(rows), "a.scen"))
    assert (query.start, query.goal, query.length, query.line) == ((0, 0), (0, 2), 2, 3)
