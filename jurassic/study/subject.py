"""Jurassic's pieces, its special rules, and the list of its experiments."""

from collections.abc import Iterator, Sequence

from jurassic.game import Jurassic
from jurassic.record import JUMPS
from jurassic.study import armies, setups
from search.game.board import SQUARE_NAMES
from search.game.state import State
from search.study.exhibits import Section
from search.study.subject import Kind, Lab, Step, Subject

_CHAINS = ("chain of 1 jump", "chain of 2 jumps", "chain of 3 jumps", "chain of 4 or more")
WOUND, GENERAL_BREAK = "wound", "armour broken by a general"
MULTIPLE_KILL, LEAP = "chain that strikes twice or more", "leap over a piece"


class JurassicSubject(Subject):
    game: Jurassic

    def __init__(self, game: Jurassic) -> None:
        super().__init__(game)
        variant = game.variant
        self.name = "Jurassic Chess" if game.spec == game.family else game.title
        self.setup_plies = 2 * (variant.army_size + 1)
        dealt = variant.pile + 2 * variant.given
        # The commonest is the unit, a wounded kind follows its own, and those that chain are last.
        order = sorted(variant.held[:-1], key=lambda k: (variant[k].chains, -dealt.count(k)))
        self.priced = {k: self._kind(k) for letter in order for k in variant.wounded(letter)}
        pieces = [variant[letter] for letter in self.priced]
        breaks = [_broken_by(piece.name) for piece in pieces if piece.breaks_armour]
        armoured = any(piece.armour for piece in pieces)
        self.notable_events = [WOUND, *breaks, GENERAL_BREAK] * armoured
        chains = [*_CHAINS, MULTIPLE_KILL] * any(piece.chains for piece in pieces)
        keys = dict.fromkeys([*self.notable_events, *chains, *[LEAP] * variant.leap])
        self.events = [Kind(key, key) for key in keys]

    def _kind(self, letter: str) -> Kind:
        return Kind(self.game.variant[letter].name, self.game.variant[letter].name)

    def _kinds(self) -> dict[str, Kind]:
        """A kind that only a wound brings about counts as the one that it was."""
        variant = self.game.variant
        dealt = {letter: self._kind(letter) for letter in variant.held[:-1]}
        return dealt | {
            k: dealt[letter] for letter in dealt for k in variant.wounded(letter) if k not in dealt
        }

    def is_setting_up(self, state: State) -> bool:
        return bool(state.packed["in_hands"][0])

    def events_of(self, step: Step) -> Iterator[str]:
        mover, variant = step.board[step.origin], self.game.variant
        piece = variant[mover.letter[0]]
        struck = [
            (piece, step.next_board.get(square))
            for square, piece in step.board.items()
            if piece.side != mover.side and step.next_board.get(square) != piece
        ]
        for victim, left in struck:
            if variant[victim.letter[0]].armour:
                broken = _broken_by(piece.name) if piece.breaks_armour else GENERAL_BREAK
                yield WOUND if left and left.side == victim.side else broken
        path = [SQUARE_NAMES.index(step.move[at : at + 2]) for at in range(0, len(step.move), 2)]
        far = max(abs(path[0] % 8 - path[1] % 8), abs(path[0] // 8 - path[1] // 8)) == 2
        if step.before.game.read_move(step.before.packed, step.move) & JUMPS:
            yield _CHAINS[min(len(path) - 1, len(_CHAINS)) - 1]
        if (
            variant.leap
            and far
            and mover.letter[0] in "PV"
            and (path[0] + path[1]) // 2 in step.board
        ):
            yield LEAP
        if len(struck) > 1:
            yield MULTIPLE_KILL

    def opening_names(self, steps: Sequence[Step]) -> Iterator[str]:
        """Armies differ from game to game, so an opening is known by White's general."""
        for step in steps[self.setup_plies - 2 :][:1]:
            name = self.game.variant[step.board[step.target].letter].name
            yield f"{name} general"
            yield f"{name} general on {SQUARE_NAMES[step.target]}"

    def experiments(self, lab: Lab) -> Iterator[Section]:
        yield from armies.experiments(self.game, lab)
        if self.game.variant.equal_army is not None:
            yield setups.experiment(self.game, lab)


def _broken_by(name: str) -> str:
    return f"armour broken by a {name}"
