"""What comes before a game, such as a draft, replayed from the person's replies so far."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from bench.server.ask import Ask
from bench.server.trees import line_tree
from bench.viewer.looks import figure
from search.display.presenter import presenter_of
from search.game.base import Game, Piece


def deal(game: Game, ask: Ask) -> dict[str, Any]:
    """The start as a `tree`, or else the next `question` and its `answers`."""
    presenter, talk = presenter_of(game), _Talk(ask.replies)
    found: dict[str, Any]
    try:
        start = game.start(ask.number) if ask.skip else presenter.deal(talk, ask.side, ask.number)
        found = {"tree": line_tree(start)}
    except _Unanswered as unanswered:
        question, answers = unanswered.args
        shown = {p.letter: p for group in reversed([*talk.groups.values()]) for p in group}
        choices = [
            {"text": text, "figure": figure(presenter, shown[text]) if text in shown else None}
            for text in answers
        ]
        found = {"question": question, "answers": choices}
    groups = [
        (title, [figure(presenter, piece) for piece in pieces])
        for title, pieces in talk.groups.items()
    ]
    return found | {"said": talk.said, "groups": groups}


class _Unanswered(Exception):
    """Holds a question and its possible answers."""


class _Talk:
    """`said` is what has been said since the last reply."""

    def __init__(self, replies: Sequence[str]) -> None:
        self._replies, self.said = iter(replies), list[str]()
        self.groups: Mapping[str, Sequence[Piece]] = {}

    def say(self, text: str) -> None:
        self.said.append(text.strip())

    def show(self, groups: Mapping[str, Sequence[Piece]]) -> None:
        self.groups = groups

    def ask(self, question: str, answers: Sequence[str]) -> str:
        reply = next(self._replies, None)
        if reply is None or reply not in answers:
            raise _Unanswered(question, answers)
        self.said.clear()
        return reply
