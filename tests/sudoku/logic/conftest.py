import pytest

from clew.sudoku.logic.advanced import catalog


@pytest.fixture
def by_trials(monkeypatch):
    """Hardly any generated puzzle needs a trial, unless the advanced techniques are taken away."""
    monkeypatch.setattr(catalog, "TECHNIQUES", [])
