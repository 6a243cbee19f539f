"""A value that numba freezes into a kernel is part of that kernel's key."""

import sys

import numpy as np

from search.compiler.jit import inline
from search.compiler.user_code import load_module
from search.evaluation.own import own_evaluation
from search.game import Rules


def tag_with(option):
    @inline
    def limit():
        return option

    def all_moves(state, out, n):
        return n + limit()

    functions = {"planes": lambda state, side: (0, 0), "play": lambda state, move: None}
    return Rules(fields=[], plane_names=("a", "b"), all_moves=all_moves, **functions).dtype.names[
        -1
    ]


def test_an_option_that_a_rule_closes_over_changes_the_type_of_the_positions():
    assert tag_with(1) == tag_with(1) != tag_with(2)
    assert tag_with(np.arange(3)) == tag_with(np.arange(3)) != tag_with(np.arange(3) + 1)


def test_weights_that_an_evaluation_loads_change_its_type(tmp_path):
    file, tags = tmp_path / "mine.py", []
    load = f"import numpy\nW = numpy.load({str(tmp_path / 'w.npy')!r})\n"
    file.write_text(load + "def evaluate(state):\n    return W[0]\n")
    for weight in (11, 77, 11):
        np.save(tmp_path / "w.npy", [weight])
        tags.append(own_evaluation(file, None)[0].names[-1])
        del sys.modules[load_module(file, "evaluation").__name__]  # as in a new process
    assert tags[0] == tags[2] != tags[1]


def test_a_users_file_may_hold_a_dataclass(tmp_path):
    lines = ("from __future__ import annotations", "import dataclasses", "@dataclasses.dataclass")
    (tmp_path / "mine.py").write_text("\n".join([*lines, "class Size:", "    files: int = 8"]))
    assert load_module(tmp_path / "mine.py", "game").Size().files == 8
