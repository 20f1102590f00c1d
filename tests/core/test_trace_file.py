import json

import pytest
from support.oracle import drawn

import clew
from clew.core.scene import content_of


@pytest.fixture
def saved(tmp_path):
    trace = drawn("S3#/..G").shortest_path(trace=True).trace
    trace.save(tmp_path / "trace.json")
    return trace, tmp_path / "trace.json"


def test_a_saved_trace_opens_whole(saved):
    trace, path = saved
    loaded = clew.Trace.load(path)
    assert list(loaded) == list(trace)
    assert (loaded.method, loaded.truncated) == ("astar", False)
    for index in reversed(range(len(trace))):
        assert loaded.at(index)[:5] == trace.at(index)[:5]
    assert content_of(loaded.at(0).scene).shades.tolist() == [[0, 254, 255], [0, 0, 0]]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda document: document.update(version=3), "version 3.*upgrade"),
        (lambda document: document.update(version=0), "no such version"),
        (lambda document: document.update(words="north"), "no list"),
        (lambda document: document["events"]["node"].__setitem__(0, 0.5), "node is no fit"),
        (lambda document: document["events"]["cost"].__setitem__(0, None), "cost is no fit"),
        (lambda document: document["board"].update(rows=1), "does not fit"),
        (lambda document: document.update(format="other"), "another kind"),
        (lambda document: document.pop("words"), "no 'words'"),
        (lambda document: document["events"]["node"].pop(), "differ in length"),
        (lambda document: document["events"]["node"].__setitem__(0, 6), "node is out of range"),
        (lambda document: document["board"].update(rows=10**9), "too large"),
        (lambda document: document["board"].update(shades="AAAA"), "not a whole"),
    ],
)
def test_a_damaged_trace_is_refused(saved, damage, message):
    _, path = saved
    document = json.loads(path.read_text())
    damage(document)
    path.write_text(json.dumps(document))
    with pytest.raises(clew.InputError, match=message):
        clew.Trace.load(path)


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"format": "clew-tr', b"[" * 10**5])
def test_other_files_are_refused(write, content):
    with pytest.raises(clew.InputError, match="not a whole clew trace"):
        clew.Trace.load(write(content))
