"""Stored JSON that is not what it should be is refused by name, by every reader."""

import shutil
from dataclasses import dataclass

import pytest

import bench
from bench.analysis.tree import MAX_PLIES, Node, read_tree
from search import InputError
from search.evaluation.weights import read_weights
from search.storage.checked import read_json
from tests.imports import ROOT


@dataclass
class Stored:
    counts: list[int]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_its_declared_type_and_later_fields_are_passed_over(tmp_path, encoding):
    (path := tmp_path / "a.json").write_text('{"format": 1, "counts": [2], "new": 0}\r\n', encoding)
    assert read_json(path, Stored, 1) == Stored([2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 1, "counts": ["2"]}', r"Expected `int`, got `str` - at `\$.counts\[0\]`"),
        (b'{"format": 2, "counts": 0}', "format 2, not 1: upgrade rexlab"),
        (b'{"counts": []}', "missing required field `format`"),
        (b'{"format": 1, "counts": [', "not one whole JSON value"),
        (b'{"format": "\xff"}', "not UTF-8"),
        (b" " * 101, "over 100 bytes"),
    ],
)
def test_a_fault_is_named(tmp_path, content, cause):
    (path := tmp_path / "a.json").write_bytes(content)
    with pytest.raises(InputError, match=f"a.json.*{cause}"):
        read_json(path, Stored, 1, limit=100)


READERS = {
    "tournament/run.json": lambda path: bench.rate(path.parent),
    "tournament/games.jsonl": bench.rate,
    "0.2.0/tree/tree.json": lambda path: read_tree(path.parent),
    "profile.json": bench.read_profile,
    "weights.json": lambda path: read_weights(path, bench.make_game("chess")),
}


@pytest.mark.parametrize("depth", [700, 100_000])
@pytest.mark.parametrize("name", READERS)
def test_deeply_nested_json_is_refused(tmp_path, name, depth):
    """The lesser depth can be parsed, and would fail in whatever recursed over it later."""
    path = shutil.copytree(ROOT / "tests/released", tmp_path / "copy") / name
    deep = b'{"deep":' + b"[" * depth + b"]" * depth + b","
    path.write_bytes(path.read_bytes().replace(b"{", deep, 1))
    with pytest.raises(InputError, match=r"nested over \d+ deep"):
        READERS[name](path)


def test_a_deep_opening_tree_is_read(tmp_path):
    tree = read_tree(ROOT / "tests/released/0.2.0/tree")
    *_, (_, _, node) = tree.root.leaves()
    for _ in range(MAX_PLIES - 2):
        node.replies = {"e2e4": Node(0, ())}
        node = node.replies["e2e4"]
    tree.save(tmp_path)
    assert [leaf[1] for leaf in read_tree(tmp_path).root.leaves()] == [
        leaf[1] for leaf in tree.root.leaves()
    ]
