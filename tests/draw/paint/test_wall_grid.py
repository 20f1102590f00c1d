import clew
from clew.draw.paint.wall_grid import wall_grid_of


def test_walls_fall_on_the_borders_of_their_cells_or_stay_loose():
    scene = clew.Scene(2, 3).wall((0.5, 1.5), (0.5, -0.5)).wall((0.5, 2.5), (1.5, 2.5))
    scene.wall((0, 0), (0, 1)).wall((-0.5, -0.5), (-0.5, 2.5), "muted")
    across, down, loose = wall_grid_of(scene)
    assert across.tolist() == [[0, 0, 0], [1, 1, 0], [0, 0, 0]]
    assert down.tolist() == [[0, 0, 0, 0], [0, 0, 0, 1]]
    assert loose.tolist() == [[[0, 0], [0, 1]]]
