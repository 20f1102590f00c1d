import os

import pytest


@pytest.fixture
def rounds():
    """`CLEW_FUZZ_ROUNDS=100 pytest tests/fuzz` tries a hundred times as much."""
    return int(os.environ.get("CLEW_FUZZ_ROUNDS", 1))
