"""Jurassic's pieces, its special rules, and the list of its experiments."""

from collections.abc import Iterator, Sequence

from jurassic.game import Jurassic
from jurassic.goals import Goals
from jurassic.record import JUMPS
from jurassic.study.armies import Armies
from jurassic.study.draws import EqualArmies
from jurassic.study.pieces import CHAINING, STRIKING, WOUND, WOUNDS, Chaining, Wounding
from jurassic.study.rulings import ArmourBreak, LeapRuling
from jurassic.study.setups import SetUps
from jurassic.variant import Variant
from search.game.base import Piece
from search.game.board import SQUARE_NAMES
from search.game.state import State
from search.study.experiment import Evidence, Experiment, Scale
from search.study.subject import Kind, Step, Subject

_CHAINS = ("chain of 1 jump", "chain of 2 jumps", "chain of 3 jumps", "chain of 4 or more")
GENERAL_BREAK = "armour broken by a general"
MULTIPLE_KILL, LEAP = "chain that strikes twice or more", "leap over a piece"
GENERAL = Kind("general", "general")
_ABOUT = (
    "{} is a battle between two armies of {} dinosaurs, which are {} and "
    "set up freely. You win by killing the piece that the other side has named its general, or "
    "all of its others."
)
_DRAFT = (
    "First comes the draft. One player, the holder, hides a dinosaur from the pile. The other, the "
    "caller, says “mine” or “yours” without seeing it. This goes on until one army is full, and "
    "the other gets the rest."
)


class JurassicSubject(Subject):
    game: Jurassic
    marks = (*WOUNDS, CHAINING, STRIKING)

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
        self.wounded = {k: variant[k].armour for k in self.priced if variant[k].armour}
        breaks = [_broken_by(piece.name) for piece in pieces if piece.breaks_armour]
        armoured = any(piece.armour for piece in pieces)
        self.notable_events = [WOUND, *breaks, GENERAL_BREAK] * armoured
        chains = [*_CHAINS, MULTIPLE_KILL] * any(piece.chains for piece in pieces)
        keys = dict.fromkeys([*self.notable_events, *chains, *[LEAP] * variant.leap])
        self.events = [Kind(key, key) for key in keys]
        self.tactics = {STRIKING: "chains of jumps"}
        self.tactics |= dict.fromkeys([*breaks, GENERAL_BREAK], "blows that break armour")
        origin = "fixed here" if game.army else "drafted blind from one pile"
        about = _ABOUT.format(self.name, variant.army_size, origin)
        self.about = " ".join([about, *variant.other_goals()])
        self.primer = _DRAFT * (game.army is None)
        self.words = {"a wound": "takes a piece's armour, and the attacker stays where it was"}
        # Each armour that a piece has doubles the tables that its ending needs.
        lives = {letter: len(list(variant.wounded(letter))) for letter in order}
        unit = min(order, key=lives.__getitem__)
        self.defence = f"a {variant[unit].name}, with another as each side's general"
        self.endings = {
            f"a {variant[k].name}": f"{unit}*{k}v{unit}*{unit}"
            for k in order
            if lives[k] <= 2
            if variant.goals == Goals()
        }

    @property
    def fair_game(self) -> Jurassic:
        return self.game.with_armies(self.game.variant.equal_army or self.game.army)

    @property
    def new_kinds(self) -> list[Kind]:
        variant, usual = self.game.variant, Variant.published(self.game.variant.leap)
        return [
            kind
            for letter, kind in self.priced.items()
            if letter not in usual.letters or variant[letter][1:] != usual[letter][1:]
        ]

    def after_set_up(self, scale: Scale, evidence: Evidence) -> str | None:
        set_ups = SetUps(scale, self.game, self.fair_game)
        return set_ups.mirror_match(evidence) if set_ups.applies else None

    def kind_of(self, piece: Piece) -> Kind | None:
        return GENERAL if len(piece.letter) > 1 else super().kind_of(piece)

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

    def marks_of(self, step: Step) -> Iterator[str]:
        mover, victim = step.board[step.origin], step.board.get(step.target)
        left = step.next_board.get(step.target)
        if victim and left and victim.side == left.side != mover.side:
            files, ranks = step.origin % 8 - step.target % 8, step.origin // 8 - step.target // 8
            yield WOUNDS[max(abs(files), abs(ranks)) > 1]
        if step.before.game.read_move(step.before.packed, step.move) & JUMPS:
            yield CHAINING
            hostile = ((s, piece) for s, piece in step.board.items() if piece.side != mover.side)
            if any(step.next_board.get(square) != piece for square, piece in hostile):
                yield STRIKING

    def opening_names(self, steps: Sequence[Step]) -> Iterator[str]:
        """Armies differ from game to game, so an opening is known by White's general."""
        for step in steps[self.setup_plies - 2 :][:1]:
            name = self.game.variant[step.board[step.target].letter].name
            yield f"{name} general"
            yield f"{name} general on {SQUARE_NAMES[step.target]}"

    def plan(self, scale: Scale) -> Iterator[Experiment]:
        kinds = Armies, SetUps, Wounding, Chaining, EqualArmies, ArmourBreak, LeapRuling
        return (each for kind in kinds if (each := kind(scale, self.game, self.fair_game)).applies)


def _broken_by(name: str) -> str:
    return f"armour broken by a {name}"
