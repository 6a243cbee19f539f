"""Jurassic's pieces, its special rules, and the list of its experiments."""

from collections.abc import Iterator, Sequence

from jurassic.game import Jurassic
from jurassic.record import ARMY_SIZE, LETTERS, NAMES
from jurassic.study import armies, setups
from search.game.board import SQUARE_NAMES
from search.study.exhibits import Section
from search.study.subject import Kind, Lab, Step, Subject

_KINDS = {letter: Kind(name, name) for letter, name in zip(LETTERS, NAMES, strict=True)}
_CHAINS = ("chain of 1 jump", "chain of 2 jumps", "chain of 3 jumps", "chain of 4 or more")
WOUND, SPINOSAUR_BREAK, GENERAL_BREAK = (
    "wound",
    "armour broken by a Spinosaur",
    "armour broken by a general",
)
MULTIPLE_KILL, LEAP = "chain that strikes twice or more", "leap over a piece"


class JurassicSubject(Subject):
    game: Jurassic
    setup_plies = 2 * (ARMY_SIZE + 1)
    notable_events = (WOUND, SPINOSAUR_BREAK, GENERAL_BREAK)

    def __init__(self, game: Jurassic) -> None:
        super().__init__(game)
        self.name = "Jurassic Chess" if game.spec == game.family else game.spec
        self.priced = {letter: _KINDS[letter] for letter in "VPSTWU"}  # the commonest is the unit
        keys = [WOUND, SPINOSAUR_BREAK, GENERAL_BREAK, *_CHAINS, MULTIPLE_KILL]
        self.events = [Kind(key, key) for key in keys + [LEAP] * game._leap]

    def _kinds(self) -> dict[str, Kind]:
        return _KINDS | {"W": _KINDS["T"]}

    def events_of(self, step: Step) -> Iterator[str]:
        mover = step.board[step.origin]
        struck = [
            (piece, step.next_board.get(square))
            for square, piece in step.board.items()
            if piece.side != mover.side and step.next_board.get(square) != piece
        ]
        for victim, left in struck:
            if victim.letter[0] == "T":
                broken = SPINOSAUR_BREAK if mover.letter[0] == "S" else GENERAL_BREAK
                yield WOUND if left and left.side == victim.side else broken
        path = [SQUARE_NAMES.index(step.move[at : at + 2]) for at in range(0, len(step.move), 2)]
        far = max(abs(path[0] % 8 - path[1] % 8), abs(path[0] // 8 - path[1] // 8)) == 2
        if far and mover.letter[0] == "U":
            yield _CHAINS[min(len(path) - 1, len(_CHAINS)) - 1]
        if far and mover.letter[0] in "PV" and (path[0] + path[1]) // 2 in step.board:
            yield LEAP
        if len(struck) > 1:
            yield MULTIPLE_KILL

    def opening_names(self, steps: Sequence[Step]) -> Iterator[str]:
        """Armies differ from game to game, so an opening is known by White's general."""
        for step in steps[self.setup_plies - 2 :][:1]:
            name = _KINDS[step.board[step.target].letter].name
            yield f"{name} general"
            yield f"{name} general on {SQUARE_NAMES[step.target]}"

    def experiments(self, lab: Lab) -> Iterator[Section]:
        yield from armies.experiments(self.game, lab)
        yield setups.experiment(self.game, lab)
