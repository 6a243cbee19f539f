"""Jurassic against the literal reference."""

import pytest

from bench import make_game
from tests.reference.jurassic import CHANGED_SPEC, PILE, deal
from tests.reference.positions import jurassic_position
from tests.reference.walk import Walker


def label(rules, position, move):
    if "@" in move.text:
        return "naming" if move.text[0] == "G" else None
    before, after = ("".join(board).upper() for board in (position.board, move.board))
    if after.count("W") > before.count("W"):
        return "wound" if len(move.text) == 4 else "chain that wounds"
    if after.count("T") < before.count("T"):
        return "armour broken"
    if len(move.text) > 4:
        return "round trip" if move.text[:2] == move.text[-2:] else "chain"
    return "kill" if move.blood else None


@pytest.mark.parametrize("spec", ["jurassic", "jurassic:leap=true", CHANGED_SPEC])
def test_jurassic_agrees_with_the_reference(spec):
    walker = Walker(make_game(spec), label)
    for _ in range(6):
        walker.walk(deal(walker.rng.sample(PILE, 6)), 120)
    for _ in range(150):
        walker.walk(jurassic_position(walker.rng), 10)
    rare = {"naming", "wound", "chain that wounds", "armour broken", "round trip", "chain", "kill"}
    assert set(walker.met) == rare
    assert len(walker.endings) >= 4


def test_every_way_to_write_a_chain_is_read_as_its_one_move():
    walker = Walker(make_game("jurassic"), label)
    rules, aliases = walker.rules, 0
    for _ in range(400):
        text = jurassic_position(walker.rng)
        state, position = walker.game.parse(text), rules.parse(text)
        raptors = [at for at, piece in enumerate(position.board) if piece[0] == "Uu"[position.side]]
        for origin in raptors:
            for chain in rules.chains(position, origin):
                (move,) = (
                    move
                    for move in rules.moves(position)
                    if move.board == chain.board and move.text[:2] == chain.text[:2]
                )
                assert state.spell(chain.text) == move.text
                aliases += chain.text != move.text
    assert aliases >= 100
