import csv
import math
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage
from support.pictures import (
    Drawn,
    encoded,
    hexagons,
    horseshoe,
    photographed,
    plan,
    rings,
    squares,
    strays,
    woven,
)

import clew
from clew.core.scene import content_of

RAINBOW = ["red", "blue", "green", "purple", "orange"]
BLOCKS = """
###.#####
#.....#.#
#.###.#.#
#.#...#.#
#.#.###.#
#.#.....#
#######.#
"""


@pytest.fixture
def load(write):
    def load(image, kind="PNG", saving=(), **options):
        return clew.load(write(encoded(image, kind, **dict(saving)), "picture"), **options)

    return load


def assert_solved(grid, drawn):
    assert strays(drawn, grid.shortest_path().path) < 1.1, grid.legend


def blocks(text=BLOCKS, scale=1, margin=0):
    colors = {"#": (0, 0, 0), ".": (255, 255, 255), "S": (0, 200, 0), "G": (255, 0, 0)}
    pixels = np.array([[colors[cell] for cell in row] for row in text.split()], np.uint8)
    image = ImageOps.expand(Image.fromarray(pixels), margin, "white")
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


STYLES = {
    "hairlines": {"line": 1},
    "thick": {"cell": 20, "line": 7},
    "no margin": {"margin": 0},
    "anti-aliased": {"line": 1, "smooth": 3, "turn": 2},
    "askew": {"turn": 30, "smooth": 2},
    "pale": {"wall": "#d0d0d0"},
    "light on dark": {"wall": "white", "floor": "black"},
    "light on dark, no margin": {"wall": "#40e0ff", "floor": "#101030", "margin": 0},
    "brown on yellow": {"wall": "#804000", "floor": "#ffff80"},
    "many colours": {"wall": RAINBOW, "floor": "#eee"},
    "transparent": {"wall": "navy", "floor": "#0000"},
    "white on transparent": {"wall": "white", "floor": "#0000"},
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("cells", [squares(8, 11), hexagons(9), rings(11)], ids=len)
def test_shapes_and_styles(load, cells, style):
    for seed, ends in enumerate(["gaps", "gaps", "centre"]):
        drawn = Drawn(plan(cells, f"{style}{seed}", ends, loops=4 * seed), **STYLES[style])
        assert_solved(load(drawn.image), drawn)


EXTRAS = {
    "title": Drawn.title,
    "coloured title": lambda drawn: drawn.title("purple"),
    "arrows": Drawn.arrows,
    "arrows in the gaps": lambda drawn: drawn.arrows(depth=0.4),
    "frame": Drawn.framed,
    "route": Drawn.solved,
}


@pytest.mark.parametrize("extra", EXTRAS)
@pytest.mark.parametrize("seed", range(3))
def test_what_is_drawn_beside_the_walls_changes_nothing(load, extra, seed):
    drawn = EXTRAS[extra](Drawn(plan(squares(9), seed), cell=18, margin=2.5, smooth=2))
    assert_solved(load(drawn.image), drawn)


@pytest.mark.parametrize("seed", range(12))
def test_no_route_goes_round_the_outside(load, seed):
    drawn = Drawn(plan(horseshoe(13), seed), margin=3)
    path = load(drawn.image).shortest_path().path
    assert strays(drawn, path) < 1.5


@pytest.mark.parametrize(
    ("kind", "saving"),
    [("JPEG", {"quality": 30}), ("GIF", {}), ("BMP", {}), ("WEBP", {}), ("TIFF", {}), ("PPM", {})],
)
@pytest.mark.parametrize("ends", ["gaps", "marks"])
def test_kinds_of_file(load, kind, saving, ends):
    drawn = Drawn(plan(squares(9), 1, ends), cell=20, smooth=2)
    drawn = drawn.marks() if ends == "marks" else drawn
    assert_solved(load(drawn.image, kind, saving), drawn)


def test_kinds_of_pixel(load):
    drawn = Drawn(plan(squares(7), 2), wall="#444")
    grey = drawn.image.convert("L")
    deep = Image.fromarray(np.asarray(grey) * np.uint16(257))
    keyed = grey.point(lambda level: 0 if level == 255 else level)
    for grid in (
        load(deep),
        load(grey.convert("1", dither=Image.Dither.NONE), "BMP"),
        load(grey.convert("CMYK"), "JPEG"),
        load(keyed, saving={"transparency": 0}),
        load(keyed.convert("P"), "GIF", {"transparency": 0}),
    ):
        assert_solved(grid, drawn)


def test_a_photograph_is_turned_upright_and_its_shadows_are_lifted(load):
    drawn = Drawn(plan(squares(8, 12), 3), cell=24, line=3, turn=3, smooth=2, margin=2.5).title()
    exif = Image.Exif()
    exif[0x0112] = 6  # The orientation.
    sideways = photographed(drawn.image).transpose(Image.Transpose.ROTATE_90)
    assert_solved(load(sideways, "JPEG", {"exif": exif}), drawn)


@pytest.mark.parametrize(
    ("kind", "white"),
    [("f4", 1), ("f4", 255), ("u2", 255), ("u2", 4095), (">u2", 65535), ("i4", 2**30)],
)
def test_a_deep_tiff_reads_like_its_plain_twin(load, kind, white):
    plain = Drawn(plan(squares(5, 8), 2), wall="#444").image.convert("L")
    deep = Image.fromarray((np.asarray(plain) / 255 * white).astype(kind))
    assert np.array_equal(load(deep, "TIFF").walls, load(plain).walls)


@pytest.mark.parametrize("kind", ["TIFF", "PNG", "JPEG"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        *enumerate(
            [
                "FLIP_LEFT_RIGHT",
                "ROTATE_180",
                "FLIP_TOP_BOTTOM",
                "TRANSPOSE",
                "ROTATE_90",
                "TRANSVERSE",
                "ROTATE_270",
            ],
            2,
        )
    ],
)
def test_every_orientation_reads_like_its_plain_twin(load, kind, orientation, stored):
    plain, exif = blocks(scale=8).convert("L"), Image.Exif()
    exif[0x0112] = orientation
    grid = load(plain.transpose(Image.Transpose[stored]), kind, {"exif": exif})
    assert np.array_equal(grid.walls, load(plain).walls)


@pytest.mark.parametrize(
    ("name", "cost"),
    [
        ("bar-marks", 476),
        ("borderless-one-wall", 272),
        ("borderless-tiles", 304),
        ("pencil-in-gaps", 1384),
        ("photo-with-desk", 1150),
        ("tiles-with-seams", 180),
    ],
)
def test_stored_pictures(name, cost):
    grid = clew.load(Path(__file__).with_name("drawn") / f"{name}.png")
    assert grid.shortest_path().cost == pytest.approx(cost, 0.02)


def assert_refused(grid, cause):
    assert (grid.start, grid.goals) == (None, []) and cause in grid.legend
    with pytest.raises(clew.InputError, match=cause):
        grid.shortest_path()


def test_a_sheet_of_mazes_is_refused_until_it_is_cropped(load):
    first, second = (Drawn(plan(squares(8), seed)) for seed in (1, 2))
    sheet = Image.fromarray(np.hstack([first.image, second.image]))
    assert_refused(load(sheet), "several mazes")
    assert_solved(load(sheet.crop((0, 0, *first.image.size))), first)


def test_what_is_painted_over_walls_opens_no_way(load):
    layout = plan(squares(9), 6)
    crossed = Drawn(layout, 30).stroke(layout.centres[0], layout.centres[-1], 4, "red")
    assert_refused(load(crossed.image), "through a crack")
    covered = load(Drawn(layout, 30).disc(4.5 + 4.5j, "orange", 1.1).image)
    assert_refused(covered, "hides walls")
    assert covered.walls[181, 181]


def test_the_centre_is_no_goal_if_an_arrow_may_shut_the_other_gap(load):
    layout = plan(squares(9), 6)
    gap, inward = layout.route[-1], layout.centres[-1] - layout.route[-1]
    drawn = Drawn(layout, 24, margin=3).stroke(gap - inward * 1j, gap + inward * 1j, 2, "black")
    assert "goal the centre" in load(drawn.image).legend
    assert_refused(load(drawn.stroke(gap, gap - 3 * inward, 2, "black").image), "one gap")


def test_a_dark_margin_may_be_an_outer_wall(load):
    rows = "########### #.........# #.S##G#.#.# #.#.#.#.#.# #.#...###.# #.........# ###########"
    image = blocks(rows, 6)
    assert_refused(load(image), "dark or light")
    assert load(image, wall="dark").walls[0, 0]
    assert load(image, wall="light").walls[9, 9]


def test_given_ends_say_which_is_floor_unless_they_are_on_marks(load):
    rows = "########### #.........# #.S##G#.#.# #.#.#.#.#.# #.#...###.# #.........# ###########"
    grid, plain = load(blocks(rows, 6)), load(blocks(rows, 6), wall="dark")
    assert grid.shortest_path((9, 9), (9, 57)).cost == 48
    with pytest.raises(clew.InputError, match="dark or light"):
        grid.shortest_path(plain.start, plain.goals[0])


@pytest.mark.parametrize(
    "verb", ["shortest_path", "find_path", "count_paths", "shortest_path_many"]
)
def test_given_ends_settle_no_doubt_about_walls(load, verb):
    layout = plan(squares(9), 6)
    image = Drawn(layout, 30).stroke(layout.centres[0], layout.centres[-1], 4, "red").image
    told = load(image, wall="dark")
    with pytest.raises(clew.InputError, match="through a crack"):
        getattr(load(image), verb)(told.start, told.goals[0])


def test_no_route_is_claimed_between_given_ends_only_if_it_is_sure(load):
    drawn = Drawn(plan(squares(9), 12, "marks"), cell=24)
    first, second = drawn.plan.centres[1:3]
    door, across = (first + second) / 2, (second - first) * 0.5j
    image = drawn.stroke(door - across, door + across, 2, "black").image
    ends = [(round(at.imag), round(at.real)) for at in map(drawn.pixel, (first, second))]
    assert load(image).shortest_path(*ends).status == "none"
    photo = load(photographed(image))
    for method in ("jps", None):  # Once it has jump tables, a grid has a quicker way to answer.
        with pytest.raises(clew.InputError, match="may hide a way"):
            photo.shortest_path(*ends, method=method)
    photo.start = ends[0]
    for ask in (
        lambda: photo.shortest_path(*ends, nearest=True),
        lambda: photo.shortest_path_many(ends[:1], ends[1:]),
        lambda: photo.count_paths(*ends),
        lambda: photo.all_paths(*ends),
        lambda: photo.field(ends[1]),
        lambda: photo.walker().step(ends[1]),
    ):
        with pytest.raises(clew.InputError, match="may hide a way"):
            ask()


@pytest.mark.parametrize("loops", [0, 25])
@pytest.mark.parametrize("is_filled", [False, True])
@pytest.mark.parametrize("inset", [4, 6])
def test_a_woven_maze_is_refused(load, inset, is_filled, loops):
    with pytest.raises(clew.InputError, match="bridges"):
        load(woven(1, inset, is_filled, loops)).shortest_path((45, 45), (285, 285))


def test_no_route_goes_round_a_maze_whose_outer_wall_was_not_found(load):
    drawn = Drawn(plan(squares(9), 1), cell=26, line=3, smooth=2)
    dithered = drawn.image.convert("L").point(lambda level: 0.9 * level).convert("1")
    points = (drawn.pixel(drawn.plan.centres[end]) for end in (0, -1))
    ends = [(round(at.imag), round(at.real)) for at in points]
    with pytest.raises(clew.InputError, match="goes round"):
        load(dithered).shortest_path(*ends)
    assert load(dithered, allow_outside=True).shortest_path(*ends).status == "found"


def test_a_sealed_maze_is_not_solved_through_its_walls(load):
    rows = "#####.##### #.#...#.#.# #.###.#.#.# #.........# #.#######.# #.#...#...# #.###.###.#"
    grid = load(blocks(f"{rows} #...#...#.# #####.#####", 12))
    assert grid.start is None or grid.shortest_path().status == "none"


def test_a_photograph_with_one_gap_and_wide_corridors_leads_to_the_centre(load):
    drawn = Drawn(plan(rings(9), 1, "centre"), cell=24, line=3, turn=2, smooth=2)
    assert_solved(load(photographed(drawn.image)), drawn)


def test_marks_may_fill_hexagons(load):
    drawn = Drawn(plan(hexagons(9), 1, "marks"), cell=14, line=2).marks(radius=0.4)
    assert_solved(load(drawn.image), drawn)


def test_corridors_between_great_blocks_are_no_seams(load):
    cells = np.full((24, 32), "#")
    cells[2:7, 2:9] = cells[14:21, 4:12] = cells[17:22, 22:28] = cells[5:12, 20:29] = "."
    cells[4, 9:22] = cells[7:15, 6] = cells[18, 12:23] = "."
    cells[3, 3], cells[19, 25] = "SG"
    assert load(blocks(" ".join(map("".join, cells)), 10)).shortest_path().cost == 380


def test_a_small_blurred_picture_is_refused(load):
    image = Drawn(plan(squares(12), 3), cell=12, line=6, margin=1).image
    assert_refused(load(image.resize((45, 45))), "small and blurred")


def test_a_large_picture_is_outlined_at_a_coarser_scale(load):
    drawn = Drawn(plan(rings(11), 4), cell=190, line=3, margin=0.2)
    assert_solved(load(drawn.image.convert("L")), drawn)


def test_a_page_on_a_dark_table_and_a_tinted_maze_on_a_white_page(load):
    drawn = Drawn(plan(squares(9), 5), margin=4)
    page = drawn.image
    ImageDraw.Draw(page).rectangle((0, 0, page.width - 1, page.height - 1), None, "#222", 20)
    assert_solved(load(page), drawn)
    drawn = Drawn(plan(squares(9), 5), margin=4, floor="yellow")
    page = drawn.image
    ImageDraw.Draw(page).rectangle((0, 0, page.width - 1, page.height - 1), None, "white", 56)
    assert_solved(load(page), drawn)


def test_pale_walls_count_within_a_black_border(load):
    layout = plan(squares(9), 6)
    drawn = Drawn(layout, wall="#ccc")
    for side in layout.walls:
        if {np.mean(side).real, np.mean(side).imag} & {0, 9}:
            drawn.stroke(*side, 2, "black")
    assert_solved(load(drawn.image), drawn)


@pytest.mark.parametrize("color", ["#cde", "#888"])
def test_graph_paper_is_floor(load, color):
    layout = plan(squares(9), 7)
    drawn = Drawn(layout, cell=20, line=4)
    for line in range(10):
        drawn.stroke(line, line + 9j, 1, color).stroke(line * 1j, line * 1j + 9, 1, color)
    for side in layout.walls:
        drawn.stroke(*side, 4, "black")
    assert_solved(load(drawn.image), drawn)


@pytest.mark.parametrize("grout", [0, 128, 255])
def test_lines_between_tiles_are_neither_walls_nor_ways(load, grout):
    pixels = np.array(blocks(BLOCKS.replace("###.#####", "###S#####"), 12))
    cost = load(Image.fromarray(pixels)).shortest_path().cost
    pixels[::12] = pixels[:, ::12] = grout
    assert load(Image.fromarray(pixels)).shortest_path().cost == pytest.approx(cost, abs=4)


@pytest.mark.parametrize("margin", [0, 1, 4])
@pytest.mark.parametrize("seed", range(8))
def test_a_pixel_a_cell_is_exact(load, seed, margin):
    rng, size = random.Random(seed), 4 + 2 * seed
    walls = np.zeros((2 * size + 1, 2 * size + 1), bool)
    layout = plan(squares(size), seed, loops=rng.choice([0, 9]))
    for point in 2 * np.array([[first, (first + last) / 2, last] for first, last in layout.walls]):
        walls[point.imag.astype(int), point.real.astype(int)] = True
    ends = [(round(2 * end.imag), round(2 * end.real)) for end in np.array(layout.route)[[0, -1]]]
    grid = load(ImageOps.expand(Image.fromarray(~walls), margin, "white"))
    assert sorted([grid.start, *grid.goals]) == sorted((r + margin, c + margin) for r, c in ends)
    assert grid.shortest_path().cost == clew.Grid(walls).shortest_path(*ends).cost


@pytest.mark.parametrize("scale", [1, 7])
@pytest.mark.parametrize("turns", range(4))
def test_the_pictures_edge_stands_for_a_side_that_was_cut_off(load, scale, turns):
    rows = "#####.### ....#...# .##.###.# ..#.....# #.#####.# ......#.# #.#######"
    grid = load(blocks(rows, scale).rotate(90 * turns, expand=True))
    whole = load(blocks(" ".join(f"#{row}" for row in rows.split()), scale))
    assert grid.shortest_path().cost == pytest.approx(whole.shortest_path().cost, abs=scale // 4)


@pytest.mark.parametrize(("frame", "page"), [(1, "white"), (30, "black")])
def test_a_frame_that_touches_the_maze_hides_no_gap(load, frame, page):
    image = blocks(scale=10)
    grid = load(ImageOps.expand(ImageOps.expand(image, frame, "black"), 20, page))
    assert grid.shortest_path().cost == load(image).shortest_path().cost


@pytest.mark.parametrize("cells", [squares(8), hexagons(7), rings(9), horseshoe(9)], ids=len)
def test_a_closed_maze_has_no_gaps(load, cells):
    grid = load(Drawn(plan(cells, 14, "marks"), cell=20, line=6).image)
    assert (grid.start, grid.goals) == (None, [])


def test_single_pixels_are_marks_and_a_gap_may_be_one(load):
    grid = load(blocks("####### #G..#.# ###.#.# #...#.# #.###S# #.....# #######"))
    assert (grid.start, grid.goals, grid.shortest_path().cost) == ((4, 5), [(1, 1)], 13)
    grid = load(blocks("###G### #...#.# ###.#.# #...#.# #.###.# #.....# #####.#"))
    assert (grid.start, grid.goals) == ((6, 5), [(0, 3)])


@pytest.mark.parametrize(
    ("start", "goal", "style"),
    [
        ("green", "red", {}),
        ("red", "blue", {}),
        ("#90ee90", "orange", {}),
        ("lime", "red", {"outline": "black", "width": 2}),
    ],
)
@pytest.mark.parametrize("wall", ["black", "#bbb"])
def test_marks_give_the_ends_in_order(load, start, goal, style, wall):
    drawn = Drawn(plan(squares(8), 8, "marks"), 22, wall=wall, smooth=2).marks(start, goal, **style)
    grid = load(drawn.image)
    assert_solved(grid, drawn)
    assert abs(complex(*grid.start[::-1]) - drawn.pixel(drawn.plan.route[0])) < 3
    assert load(drawn.image, start_mark=goal).start == grid.goals[0]
    assert load(drawn.image, goal_mark=start).goals == [grid.start]


def test_letters_and_dots_in_the_walls_colour_are_marks(load):
    layout = plan(squares(8), 9, "marks")
    lettered = Drawn(layout, 26).words(layout.route[0], "S").words(layout.route[-1], "E")
    for drawn in (lettered, Drawn(layout, 26).marks("black", "black")):
        assert_solved(load(drawn.image), drawn)


@pytest.mark.parametrize("colors", [("green", "red"), ("red", "green")])
def test_coloured_arrows_say_which_gap_is_the_start(load, colors):
    drawn = Drawn(plan(squares(8), 10), 20, margin=2).arrows(*colors)
    start = drawn.pixel(drawn.plan.route[-colors.index("green")])
    assert abs(complex(*load(drawn.image).start[::-1]) - start) < 5


def test_several_marks_of_one_colour_are_goals(load):
    grid = load(blocks("####### #G..#G# ###.#.# #...#.# #.###.# #...S.# #######", 5))
    assert len(grid.goals) == 2 and grid.shortest_path().path[-1].tolist() == [7, 27]


def test_walls_of_a_second_colour_stay_walls(load):
    layout = plan(squares(9), 11)
    drawn = Drawn(layout)
    for side in layout.walls:
        if {np.mean(side).real, np.mean(side).imag} & {0, 9}:
            drawn.stroke(*side, 2, "red")
    assert_solved(load(drawn.image), drawn)


@pytest.mark.parametrize("turn", [0, 20])
def test_a_maze_without_a_route_has_none(load, turn):
    drawn = Drawn(plan(squares(9), 12), turn=turn)
    first, second = drawn.plan.centres[3:5]
    door, across = (first + second) / 2, (second - first) * 0.5j
    grid = load(drawn.stroke(door - across, door + across, 2, "black").image)
    assert grid.shortest_path().status == "none"


def test_ends_that_cannot_be_told_are_left_out(load):
    for text in (BLOCKS.replace("###.#####", "#.#.#####"), "##### #...# #.#.# #...# #####"):
        grid = load(blocks(text, 4))
        assert (grid.start, grid.goals) == (None, [])
    assert grid.shortest_path((5, 5), (14, 14)).cost == 18


def test_things_in_the_open_may_be_gone_round(load):
    image = Image.new("RGB", (120, 90), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((50, 20, 65, 70), "black")
    pen.circle((90, 25), 9, "black")
    pen.circle((10, 45), 4, "green")
    pen.circle((110, 45), 4, "red")
    grid = load(image)
    assert grid.shortest_path().cost == 100 + 2 * 26 and "no outer wall" in grid.legend


def test_the_outside_is_open_only_before_a_gap_or_when_allowed(load):
    image = blocks("#.#.### #.#...# #.###.# #.....# #######", 10, 3)
    grid = load(image)
    assert grid.shortest_path((25, 45), (25, 65)).cost > 100
    assert grid.walls[0, 0] and load(image, allow_outside=True).shortest_path().cost < 30


def test_options_settle_what_is_wall(load):
    assert load(blocks(), wall="light").walls[1, 1]
    faint = blocks().point(lambda level: 245 + level // 25)
    assert load(faint, threshold=2).shortest_path().cost == 14
    with pytest.raises(clew.InputError, match="shows no walls"):
        load(faint)


def test_the_legend_names_walls_and_ends(load):
    assert load(blocks()).legend == (
        "picture: walls black, floor white, start the gap at x=3 y=0, goal the gap at x=7 y=6"
    )


@pytest.mark.parametrize("cells", [squares(8), hexagons(7), rings(9)], ids=len)
def test_the_drawn_line_keeps_to_the_middle_and_the_cost_to_the_shortest(load, cells):
    drawn = Drawn(plan(cells, 13), cell=24)
    grid = load(drawn.image)
    result = grid.shortest_path()
    scene = grid.scene(result)
    assert (content_of(scene).backdrop == np.asarray(drawn.image.convert("RGB"))).all()
    line = content_of(scene).shapes[0].points
    assert (line[[0, -1]] == result.path[[0, -1]]).all()
    along = np.linspace(line[:-1], line[1:], 30).reshape(-1, 2).round().astype(int)
    room = ndimage.distance_transform_edt(content_of(scene).shades == 0)
    assert room[*along.T].min() >= 4 and room[*result.path.T].min() == 1
    assert strays(drawn, np.linspace(line[:-1], line[1:], 30, axis=1).reshape(-1, 2)) < 0.6
    assert result.cost == len(result.path) - 1 == grid.field().distances[grid.start]


def test_an_edit_is_not_hidden_by_the_picture(load):
    grid = load(blocks())
    grid[1, 1] = clew.WALL
    assert (
        content_of(grid.scene()).backdrop is None and content_of(grid.scene()).shades[1, 1] == 255
    )


def claiming(width, height):
    data = bytearray(encoded(blocks()))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (claiming(12_000, 12_000), "has over 134,217,728 pixels"),
        (claiming(10**6, 10**6), "has over 134,217,728 pixels"),
        (flipped(encoded(blocks(scale=9)), -20), "damaged"),
        (b"\x89PNG", "damaged"),
        (encoded(Image.new("L", (1, 1))), "shows no walls"),
        *(
            (data[: len(data) * 2 // 3], "damaged")
            for data in (encoded(blocks(scale=9), kind) for kind in ("PNG", "JPEG", "GIF", "BMP"))
        ),
    ],
    ids=range(9),
)
def test_bad_files(write, data, message):
    with pytest.raises(clew.InputError, match=message):
        clew.load(write(data))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wall": "#"}, "dark, light"),
        ({"threshold": 128}, "from 1 to 100"),
        ({"threshold": math.nan}, "from 1 to 100"),
        ({"start_mark": "S"}, "must be a colour"),
        ({"start_mark": "blue"}, "no blue mark"),
        ({"start_mark": "red", "goal_mark": "#e00"}, "of their own"),
        ({"radius": 1}, "takes no radius"),
    ],
)
def test_bad_options(load, options, message):
    with pytest.raises(clew.InputError, match=message):
        load(blocks(), **options)


def test_public_pictures(data):
    with (data / "pictures" / "expected.tsv").open() as file:
        rows = [*csv.DictReader(file, delimiter="\t")]
    for row in rows:
        grid = clew.load(data / "pictures" / row["file"])
        if not row["pixel_moves"]:
            assert (grid.start, grid.goals) == (None, [])
            continue
        slack = row["answer"] == "guide"
        for end, name in ((grid.start, "entrance_xy"), (*grid.goals, "exit_xy")):
            assert math.dist(grid.frame.to_xy(end), map(int, row[name].split(","))) <= 4 * slack
        assert grid.shortest_path().cost == pytest.approx(int(row["pixel_moves"]), 0.03 * slack)
    assert len(rows) == 13
