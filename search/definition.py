"""A game as one declared thing: how to make it, and what it offers each tool."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from inspect import signature
from typing import TYPE_CHECKING, Any, cast

from search.game.registry import DECLARED, declared, declared_for
from search.inputs.errors import InputError, unknown

if TYPE_CHECKING:
    from search.display.presenter import Presenter
    from search.encoding.base import Encoding
    from search.game.base import Game
    from search.game.state import State
    from search.solver.material import Endings
    from search.study.subject import Subject


@dataclass(frozen=True, eq=False)
class Definition:
    """Only `name` and `make` are needed. Each other part is made from the game when it is wanted.

    Making one loads no compiler, so a part that does should be imported inside its function.
    """

    name: str
    make: Callable[..., Game]
    """Returns the game, with its rules and notation. It may be a subclass of `Game`.

    It is given `options` (a mapping of text) and `mutators` (a tuple) if it has such parameters.
    """
    presenter: Callable[[Any], Presenter] | None = None
    """How pages and `play` show it. By default as lettered discs."""
    encoding: Callable[[Any], Encoding] | None = None
    """Its observations and actions. By default its planes, and a move's two squares."""
    subject: Callable[[Any], Subject] | None = None
    """Its events and experiments in the study. By default it gets the general measures."""
    endings: Callable[[Any], Endings] | None = None
    """What `solve` needs of it. Without this it cannot be solved."""
    file: str | None = None
    """The user's file that declares it, as the spec names it."""

    @property
    def family(self) -> str:
        return self.file or self.name

    def in_file(self, file: str) -> Definition:
        return replace(self, file=file)

    def game(
        self, options: Mapping[str, str] | None = None, mutators: tuple[str, ...] = ()
    ) -> Game:
        options, taken = dict(options or {}), signature(self.make).parameters
        if options and "options" not in taken:
            raise unknown(f"{self.name} setting", next(iter(options)), ())
        if mutators and "mutators" not in taken:
            raise InputError(f"{self.name} takes no mutator")
        given = {"options": options, "mutators": mutators}
        game = self.make(**{key: value for key, value in given.items() if key in taken})
        if self.file or not hasattr(game, "spec"):
            game.declared_as(self.name, self.file, options, mutators)
        if self.file:
            from search.game.fingerprint import mark_variant

            mark_variant(game, options)
        return game

    def presenter_for(self, game: Game) -> Presenter:
        from search.display.presenter import Presenter

        return (self.presenter or Presenter)(game)

    def encoding_for(self, game: Game) -> Encoding:
        from search.encoding.plain import plain_encoding

        return (self.encoding or plain_encoding)(game)

    def subject_for(self, game: Game) -> Subject:
        from search.study.subject import Subject

        return (self.subject or Subject)(game)

    def endings_for(self, game: Game) -> Endings:
        if self.endings is None:
            raise InputError(f"{self.family} cannot be solved: its definition has no `endings`")
        return self.endings(game)

    def picture(self, state: State) -> str:
        from search.display.diagram import diagram

        return diagram(state)


def declare(definition: Definition) -> Definition:
    """Let every tool find this definition from a game of its family."""
    DECLARED[definition.family] = definition
    return definition


def definition_of(game: Game) -> Definition:
    return cast(Definition, declared_for(game))


def from_file(file: str) -> Definition:
    """The one definition in a user's Python file."""
    return cast(Definition, declared(file))
