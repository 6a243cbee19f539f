"""One engine for the variants of chess, whose rules are data: a name, options, or a file."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from eeex import CHESS as PLAIN_CHESS
from fairy.catalogue import BASES, ROOT, variant_named
from search.definition import Definition, declare
from search.inputs.errors import InputError

if TYPE_CHECKING:
    from search.display.presenter import Presenter
    from search.encoding.base import Encoding
    from search.game.base import Game
    from search.solver.material import Endings
    from search.study.subject import Subject

TUNED: Mapping[str, tuple[str, ...]] = {
    "chess": (),
    ROOT: (),
    "3check": ("three-check",),
    "antichess": ("losing",),
    "atomic": ("atomic",),
    "extinction": ("extinction",),
    "kingofthehill": ("king-of-the-hill",),
    "nocastle": ("no-castling",),
    "torpedo": ("torpedo",),
}
"""The variants that are chess with mutators, which has faster kernels and its networks."""


def _make(name: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    if name in TUNED and not options:
        return PLAIN_CHESS.game({}, (*TUNED[name], *mutators))
    if name == "fischerandom" and not options:
        return _make("chess", {"start": "960"}, mutators)
    from fairy.game import FairyGame
    from fairy.options import configure

    base = variant_named(name)
    game = FairyGame(name, base, *configure(base, name, options), mutators)
    return _make(name, {}, mutators) if options and ":" not in game.spec.split("+")[0] else game


def _is_plain(game: Game) -> bool:
    from eeex.game import Chess

    return isinstance(game, Chess)


def side_by_side(first: Game, second: Game) -> tuple[Game, Game]:
    """Two games for `compare`. Beside a variant, chess is played by this engine too."""

    def as_variant(game: Game) -> Game:
        from fairy.game import FairyGame

        chess, mutators = variant_named("chess"), tuple(game.spec.split("+")[1:])
        return FairyGame("chess", chess, chess, None, mutators) if _is_plain(game) else game

    mixed = _is_plain(first) != _is_plain(second) and {first.family, second.family} <= {*BASES}
    return (as_variant(first), as_variant(second)) if mixed else (first, second)


def _presenter(game: Any) -> Presenter:
    if _is_plain(game):
        return PLAIN_CHESS.presenter_for(game)
    from fairy.presenter import FairyPresenter

    return FairyPresenter(game)


def _encoding(game: Any) -> Encoding:
    if _is_plain(game):
        return PLAIN_CHESS.encoding_for(game)
    from fairy.encoding import FairyEncoding

    return FairyEncoding(game)


def _subject(game: Any) -> Subject:
    if _is_plain(game):
        return PLAIN_CHESS.subject_for(game)
    from fairy.subject import FairySubject

    return FairySubject(game)


def _endings(game: Game) -> Endings:
    if _is_plain(game):
        return PLAIN_CHESS.endings_for(game)
    raise InputError(
        f"{game.title} cannot be solved: of the variants of chess, the solver knows only those "
        "that mutators make"
    )


VARIANTS = {
    name: declare(Definition(name, partial(_make, name), _presenter, _encoding, _subject, _endings))
    for name in BASES
}
CHESS = VARIANTS["chess"]
"""Chess with its options. Without any it is the chess of `eeex`."""
