"""Books of 200 puzzles: whole commands, which make the puzzles, solve them and write the PDF."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import CLEW, main, run, table
from pypdf import PdfReader

PUZZLES = 200
FOR_PRINT = "--paper", "6x9in", "--gutter", "0.25in", "--ink", "black", "--seed", 1
KINDS = (
    "maze --size 30x20 --level hard",
    "maze --size 30x20 --level hard --shape hex",
    "maze --size 20x28 --level hard --shape triangle",
    "maze --size 14 --level hard --shape round",
    "sudoku --level hard",
)


def books(_: Path) -> None:
    def row(kind: str) -> Sequence[object]:
        with TemporaryDirectory() as folder:
            file = Path(folder) / "book.pdf"
            command = CLEW, "generate", *kind.split(), *FOR_PRINT, "--out", file
            run(*command)  # It may have to compile.
            done = min(run(*command, "--count", PUZZLES) for _ in range(2))
            pages = PdfReader(file).pages
            assert f"page {PUZZLES}" in pages[-1].extract_text()
            return f"`{kind}`", done.seconds, len(pages), file.stat().st_size / 1e6

    table([f"`clew generate`, {PUZZLES} puzzles", "Seconds", "Pages", "File's MB"], map(row, KINDS))


if __name__ == "__main__":
    main({"books": books})
