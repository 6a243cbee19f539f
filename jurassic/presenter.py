"""Jurassic Chess as people see it."""

import re
from collections.abc import Sequence
from itertools import islice

from jurassic import positions, shapes
from jurassic.draft import other_army
from jurassic.game import Jurassic
from jurassic.goals import Goals
from jurassic.moves import chains_from
from jurassic.persons_draft import PersonsDraft
from jurassic.record import JUMPS, TILE
from jurassic.variant import Variant
from search.display import ink
from search.display.presenter import Deed, Dialogue, Presenter, Scene
from search.game.base import Piece
from search.game.board import SIDE_NAMES, SQUARES
from search.game.codes import IDENTITY
from search.game.state import State
from search.pieces.betza import Moves, read_betza
from search.pieces.words import describe

MOST_WAYS = 1000  # for one piece's chains, besides the shortest of each
GOAL = (
    "Kill the opposing general, or all of the other opposing pieces. First the sides take turns to "
    "place their pieces on their first rank, and then each names one of them its general."
)
BREAKING = (
    " If only one army begins with a piece that has or breaks armour, the other army's general "
    "breaks armour."
)
CHAINS = (
    "It jumps over a neighbour on its rank or file to the empty square behind, and may jump on "
    "from there. It attacks every opposing piece that it jumps."
)
PLACE = "Place a piece: choose it beside your name, and then a marked square of your first rank."
NAME = "Now name your general: choose one of your pieces. You lose if it dies."
CHAIN = "To jump, choose the {} and then each landing square in turn."


def _name(variant: Variant, letter: str) -> str:
    return "general's tile" if letter == TILE else variant[letter].name


class JurassicPresenter(Presenter):
    game: Jurassic

    def __init__(self, game: Jurassic) -> None:
        super().__init__(game)
        goals = game.variant.goals
        self.endings = {
            "general killed": "{loser}'s general is dead",
            "army destroyed": "{loser} has only its general left",
            "goal reached": "the goal has been reached",
            "no progress": f"{2 * goals.move_limit} plies have passed without progress",
        }
        if goals.repetitions != Goals().repetitions:
            self.endings["repetition"] = f"the same position has come {goals.repetitions} times"

    def goal(self) -> str:
        variant = self.game.variant
        usual = GOAL + BREAKING * any(variant[letter].armour for letter in variant.held[:-1])
        return " ".join([usual, *variant.other_goals()])

    def lessons(self) -> dict[Piece, str]:
        variant, found = self.game.variant, {}
        for letter in (kind for held in variant.held[:-1] for kind in variant.wounded(held)):
            piece = variant[letter]
            words = [describe(variant.moves[variant.letters.index(letter)]), CHAINS * piece.chains]
            if piece.armour:
                name = variant[piece.armour].name
                words += [
                    f"It has armour: an attack makes it a {name}, and the attacker goes back."
                ]
            words += ["Its attack breaks armour, and kills any piece."] * piece.breaks_armour
            found[Piece(0, letter, piece.name)] = " ".join(filter(None, words))
        return found

    def reach(self, piece: Piece) -> Moves | None:
        variant = self.game.variant
        jumps = read_betza("gR" * variant[piece.letter].chains)
        return variant.moves[variant.letters.index(piece.letter)] | jumps

    def prompt(self, state: State) -> str:
        if hand := self.game.unpack(state.packed).hands[state.side]:
            return NAME if hand == TILE else PLACE
        starts = [code & 63 for code in state.move_codes(safe=False).tolist() if code & JUMPS]
        return CHAIN.format(state.pieces[starts[0]].name) if starts else ""

    def ways(self, state: State) -> list[tuple[str, tuple[int, ...]]]:
        codes = (code & IDENTITY for code in state.move_codes(safe=False).tolist())
        chains = {code: move for code, move in zip(codes, state.moves, strict=True) if code & JUMPS}
        others = [
            (chains[code], path)
            for start in {code & 63 for code in chains}
            for code, path in islice(chains_from(state.packed, start, self.game.variant), MOST_WAYS)
            if code in chains
        ]
        return list(dict.fromkeys([*super().ways(state), *others]))

    def figure(self, piece: Piece) -> str:
        kind, side = piece.letter[0], piece.side
        if kind == TILE:
            return ink.silhouette(shapes.TILE, side) + ink.badge(kind, side)
        star = ink.silhouette(shapes.GENERAL, side) * (positions.GENERAL in piece.letter)
        if kind not in shapes.DINOSAURS:
            return ink.token(kind, side) + star
        wound = ink.silhouette(shapes.WOUND, side) * (kind == "W")
        return ink.silhouette(shapes.DINOSAURS[kind], side) + wound + star + ink.badge(kind, side)

    def scene(self, state: State) -> Scene:
        setup, variant = self.game.unpack(state.packed), self.game.variant
        held = (Piece(side, k, _name(variant, k)) for side in (0, 1) for k in setup.hands[side])
        generals = [token.islower() for token in setup.board.values() if positions.GENERAL in token]
        breakers = [SIDE_NAMES[side] for side in generals if side == setup.breaker]
        notes = tuple(f"{name}'s general breaks armour" for name in breakers)
        return Scene(state.pieces, tuple(held), notes)

    def path(self, state: State, move: str) -> tuple[int, ...]:
        self.game.read_move(state.packed, move)  # refuses what is no move at all
        return tuple(SQUARES[name] for name in re.findall("[a-h][1-8]", move.lower()))

    def deed(self, side: int, path: Sequence[int], before: Scene, after: Scene) -> Deed:
        mover = before.pieces.get(path[0])
        if mover is None:
            return Deed(f"places a {after.pieces[path[0]].name}")
        if len(path) == 1:
            return Deed(f"names the {mover.name} general")
        enemies = {square: piece for square, piece in before.pieces.items() if piece.side != side}
        hit = [square for square, piece in enemies.items() if after.pieces.get(square) != piece]
        wounded = [s for s in hit if s in after.pieces and after.pieces[s].side != side]
        acts = [f"jumps {len(path) - 1} times"] * (len(path) > 2)
        for verb, victims in (("kills", [s for s in hit if s not in wounded]), ("wounds", wounded)):
            if victims:
                acts.append(f"{verb} {' and '.join(enemies[square].name for square in victims)}")
        acts += ["and goes back"] * bool(wounded)
        return Deed(f"{mover.name} {', '.join(acts) or 'moves'}", tuple(hit))

    def deal(self, dialogue: Dialogue, side: int, seed: int) -> State:
        game, pile = self.game, self.game.variant.pile
        if game.army is not None or not pile:
            return game.start(seed)
        army = PersonsDraft(dialogue, game.variant, side).run(seed)
        return game.parse(game.dealt(other_army(army, pile) if side else army))
