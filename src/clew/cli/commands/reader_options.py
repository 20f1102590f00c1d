"""The options of the readers, for the commands that read a file."""

from typing import Annotated

from clew.cli.commands.common import option

Diagonal = Annotated[
    bool | None, option("Allow diagonal steps. By default, on Moving AI and ROS maps.")
]
CutCorners = Annotated[
    bool | None, option("Let a diagonal step pass one wall.", None, "--cut-corners")
]
Hex = Annotated[
    str | None, option("The cells are hexes: odd-r, even-r, odd-q or even-q.", "LAYOUT")
]
Wrap = Annotated[str | None, option("These edges adjoin: rows, cols or both.", "EDGES")]
Floors = Annotated[
    bool | None, option("Only links join the levels of a 3-D array.", None, "--floors")
]
Kind = Annotated[
    str | None,
    option("Read the file as maze, costs, sudoku, movingai, scen, ros or dlx.", "KIND", "--as"),
]
Wall = Annotated[
    str | None,
    option(
        "What the walls are: a text maze's characters, a table's or an array's values, "
        "a level's tile property or IntGrid values, or in a picture dark or light.",
        "WHAT",
    ),
]
Layer = Annotated[
    str | None, option("A level's layers to read. Without --wall, all in them is wall.", "NAMES")
]
Level = Annotated[str | None, option("The level of an LDtk project.", "NAME")]
Cost = Annotated[
    str | None, option("A level's costs: a tile property, or a list such as mud=3,water=5.", "WHAT")
]
StartMark = Annotated[
    str | None, option("The start's character, colour in a picture, or object in a level.", "MARK")
]
GoalMark = Annotated[str | None, option("The same for the goals.", "MARK")]
Separator = Annotated[
    str | None, option("What stands between the cells: , ; tab space or none.", "NAME")
]
Header = Annotated[
    bool | None, option("Whether a table's first row of numbers only names the columns.")
]
Decimal = Annotated[
    str | None, option("A table's decimal mark, point or comma, if 1,000 may be either.", "MARK")
]
Threshold = Annotated[
    float | None,
    option("The contrast in a picture, or occupancy on a ROS map, of a wall.", "PERCENT"),
]
AllowOutside = Annotated[
    bool | None, option("Let a route leave the maze in a picture.", None, "--allow-outside")
]
Radius = Annotated[float | None, option("The robot's radius on a ROS map.", "METRES")]
Inflation = Annotated[
    float | None, option("On a ROS map, floor this near an obstacle costs more.", "METRES")
]
AllowUnknown = Annotated[
    bool | None, option("Let a route cross a ROS map's unknown space.", None, "--allow-unknown")
]
Map = Annotated[
    str | None, option("The map of a scenario file, or the image of a ROS map.", "FILE")
]
Box = Annotated[str | None, option("The shape of a Sudoku's boxes.", "ROWSxCOLS")]
