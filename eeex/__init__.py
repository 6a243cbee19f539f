"""EEEX Chess, its corrected form, the chess control, and the mutators of all three."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from search.definition import Definition, declare
from search.inputs.errors import InputError

if TYPE_CHECKING:
    from eeex.game import ChessFamily
    from search.display.presenter import Presenter
    from search.encoding.base import Encoding
    from search.game.base import Game
    from search.solver.material import Endings
    from search.study.subject import Subject


def _make(name: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    from eeex.game import make

    if name != "chess" or not options:
        return make(name, options, mutators)
    from eeex.custom.game import CustomChess

    game = CustomChess(options, mutators)
    return game if _is_custom(game) else make(name, {}, mutators)


def _is_custom(game: Game) -> bool:
    """Whether an option has changed chess. Only such a game has one in its spec."""
    return game.spec.startswith("chess:")


def _presenter(game: Any) -> Presenter:
    if _is_custom(game):
        from eeex.custom.presenter import CustomPresenter

        return CustomPresenter(game)
    from eeex.presenters import ChessPresenter, EeexPresenter

    return (ChessPresenter if game.family == "chess" else EeexPresenter)(game)


def _encoding(game: Any) -> Encoding:
    if _is_custom(game):
        from eeex.custom.encoding import CustomEncoding

        return CustomEncoding(game)
    from eeex.encoding import make

    return make(game)


def _subject(game: Any) -> Subject:
    if _is_custom(game):
        from eeex.custom.subject import CustomSubject

        return CustomSubject(game)
    from eeex.study import subject

    return subject(game)


def _endings(game: ChessFamily) -> Endings:
    if _is_custom(game):
        raise InputError(
            f"{game.title} cannot be solved: on the base chess, the solver knows only the usual "
            "board, pieces and castling"
        )
    from eeex.solving import ChessEndings

    return ChessEndings(game)


CHESS, EEEX, EEEX_FIXED = (
    declare(Definition(name, partial(_make, name), _presenter, _encoding, _subject, _endings))
    for name in ("chess", "eeex", "eeex-fixed")
)
