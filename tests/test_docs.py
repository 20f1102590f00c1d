"""The examples in the manual and in docstrings are run."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

import clew

ROOT = Path(__file__).parent.parent
PACKAGE = Path(clew.__file__).parent


def with_examples(paths):
    return [path for path in sorted(paths) if ">>>" in path.read_text(encoding="utf-8")]


@pytest.mark.parametrize(
    "page",
    with_examples([ROOT / "README.md", *ROOT.glob("docs/**/*.md")]),
    ids=lambda page: page.name,
)
def test_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("file", with_examples(PACKAGE.rglob("*.py")), ids=lambda file: file.name)
def test_docstrings(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
    assert doctest.testmod(importlib.import_module(name.removesuffix(".__init__"))).failed == 0


def test_every_public_name_loads():
    assert all(hasattr(clew, name) for name in clew.__all__)


@pytest.mark.parametrize(
    "page",
    [ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/internals/*.md"))],
    ids=lambda page: page.name,
)
def test_the_files_that_a_contributor_is_sent_to_exist(page):
    names = re.findall(r"`([\w/]+\.(?:py|js))`", page.read_text(encoding="utf-8"))
    missing = [name for name in names if not ((ROOT / name).exists() or any(PACKAGE.rglob(name)))]
    assert names and missing == []
