"""Jurassic Chess and its draft."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from search.definition import Definition, declare

if TYPE_CHECKING:
    from jurassic.game import Jurassic
    from search.display.presenter import Presenter
    from search.encoding.base import Encoding
    from search.game.base import Game
    from search.solver.material import Endings
    from search.study.subject import Subject


def _make(options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    from jurassic.game import make

    return make("jurassic", options, mutators)


def _presenter(game: Jurassic) -> Presenter:
    from jurassic.presenter import JurassicPresenter

    return JurassicPresenter(game)


def _encoding(game: Jurassic) -> Encoding:
    from jurassic.encoding import JurassicEncoding

    return JurassicEncoding(game)


def _subject(game: Jurassic) -> Subject:
    from jurassic.study import subject

    return subject(game)


def _endings(game: Jurassic) -> Endings:
    from jurassic.solving import JurassicEndings

    return JurassicEndings(game)


JURASSIC = declare(Definition("jurassic", _make, _presenter, _encoding, _subject, _endings))
