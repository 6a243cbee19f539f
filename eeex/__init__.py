"""EEEX Chess, its corrected form, the chess control, and the mutators of all three."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from search.definition import Definition, declare

if TYPE_CHECKING:
    from eeex.game import ChessFamily
    from search.display.presenter import Presenter
    from search.encoding.base import Encoding
    from search.game.base import Game
    from search.solver.material import Endings
    from search.study.subject import Subject


def _make(name: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    from eeex.game import make

    return make(name, options, mutators)


def _presenter(game: Any) -> Presenter:
    from eeex.presenters import ChessPresenter, EeexPresenter

    return (ChessPresenter if game.family == "chess" else EeexPresenter)(game)


def _encoding(game: Any) -> Encoding:
    from eeex.encoding import make

    return make(game)


def _subject(game: Any) -> Subject:
    from eeex.study import subject

    return subject(game)


def _endings(game: ChessFamily) -> Endings:
    from eeex.solving import ChessEndings

    return ChessEndings(game)


CHESS, EEEX, EEEX_FIXED = (
    declare(Definition(name, partial(_make, name), _presenter, _encoding, _subject, _endings))
    for name in ("chess", "eeex", "eeex-fixed")
)
