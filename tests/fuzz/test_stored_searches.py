"""Any trace replays, any checkpoint resumes, or else there is an `InputError`."""

import hashlib
import json
import random
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest
from support.command import clew as run
from support.fuzzing import mutated, mutated_json, result_or_refusal

import clew
from clew.puzzles import Queens

STORED = Path(__file__).parent.parent / "formats" / "stored"
VERBS = {
    "any": clew.find_path,
    "count": clew.count_paths,
    "all": lambda problem, **options: [*islice(clew.all_paths(problem, **options), 3)],
}


@pytest.mark.parametrize("name", ["grid", "frogs", "sudoku"])
def test_traces(write, tmp_path, name, rounds):
    rng, sample = random.Random(name), (STORED / f"trace-1-{name}.json").read_bytes()
    suffixes = [".txt", ".svg", ".html"] * 3 + [".png", ".pdf", ".gif"]
    for turn in range(40 * rounds):
        content = (
            json.dumps(mutated_json(json.loads(sample), rng)) if turn % 4 else mutated(sample, rng)
        )
        with result_or_refusal(content):
            trace = clew.Trace.load(write(content))
            assert len([*trace.steps()]) <= len(trace)
            assert [trace.at(index).event for index in range(len(trace))] == [*trace]
            trace.save(tmp_path / "again.json")
            assert [*clew.Trace.load(tmp_path / "again.json")] == [*trace]
            clew.save(trace, tmp_path / f"trace{rng.choice(suffixes)}")


def forged(checkpoint, rng=None):
    """Changed at random, or as it is, with a digest to match."""
    header = {key: checkpoint[key] for key in ("format", "version", "sha256")}
    content = {key: checkpoint[key] for key in checkpoint if key not in header}
    content = mutated_json(content, rng) if rng else content
    text = json.dumps(content, separators=(",", ":"), sort_keys=True)
    return json.dumps(header | {"sha256": hashlib.sha256(text.encode()).hexdigest()} | content)


@pytest.mark.parametrize("aim", VERBS)
def test_checkpoints(write, tmp_path, aim, rounds):
    rng, file = random.Random(aim), tmp_path / "search.json"
    with suppress(clew.Stopped):
        VERBS[aim](Queens(6), checkpoint=file, max_nodes=20)
    sample = json.loads(file.read_text())
    sample["open"] += [{"found": [[4, 1, 1, 0, 0, 0]], "span": None}] * (aim != "count")
    for _ in range(60 * rounds):
        with result_or_refusal(content := forged(sample, rng)):
            assert VERBS[aim](Queens(6), checkpoint=write(content), timeout=5) is not None


def test_a_count_cannot_hold_solutions_that_wait(write):
    sample = json.loads((STORED.parent.parent / "parallel" / "checkpoint-1.json").read_text())
    assert clew.count_paths(Queens(8), checkpoint=write(forged(sample))) == 92
    sample["open"].append({"found": [[1]], "span": None})
    with pytest.raises(clew.InputError, match="damaged"):
        clew.count_paths(Queens(8), checkpoint=write(forged(sample)), timeout=5)


def test_checkpoints_of_the_command(tmp_path, rounds):
    rng, file, out = random.Random(1), tmp_path / "search.json", tmp_path / "out.jsonl"
    command = "solve", "queens:6", "--aim", "all", "--checkpoint", file, "--out", out
    assert run(*command, "--max-nodes", 60).exit_code == 3
    sample, written = json.loads(file.read_text()), out.read_bytes()
    for _ in range(20 * rounds):
        with result_or_refusal(content := forged(sample, rng)):
            file.write_text(content), out.write_bytes(written)
            assert run(*command, "--timeout", 5).exit_code in (0, 1, 2)
