"""Playing a game beside pyffish, and comparing all that it says."""

import re

import pytest

from search.display.presenter import presenter_of

pyffish = pytest.importorskip("pyffish")

VALUES = {None: 0, True: 1, False: -1}


def referee_result(name, start, played, moves):
    """For the side to move, or None while the game goes on."""
    if not moves:
        value = pyffish.game_result(name, start, played)
    else:
        over, value = pyffish.is_optional_game_end(name, start, played)
        if not over:
            return None
    return (value > 0) - (value < 0)


def our_result(state):
    winner = state.outcome.winner
    return VALUES[None if winner is None else winner == state.side]


def compare(name, state, start, played):
    """Assert that a state is the referee's after some moves."""
    where = f"{name}: {start} moves {' '.join(played)}"
    moves = pyffish.legal_moves(name, start, played)
    expected = referee_result(name, start, played, moves)
    assert state.position == pyffish.get_fen(name, start, played), where
    if state.outcome and state.outcome.reason == "material":  # the referee leaves this to a GUI
        assert expected in (None, 0), where
        assert pyffish.has_insufficient_material(name, start, played) == (True, True), where
    elif state.outcome:
        assert our_result(state) == expected, f"{state.outcome} in {where}"
    else:
        assert expected is None, where
        assert sorted(state.moves) == sorted(moves), where


def squares(move):
    return re.findall(r"[a-l]\d+", move)


def choose(state, played, rng, shuffling):
    """Mostly at random. Rare moves are preferred, and `shuffling` takes moves back."""
    moves = state.moves
    if len(played) > 1 and rng.random() < shuffling:
        back = [move for move in moves if squares(move) == squares(played[-2])[::-1]]
        if back:
            return back[0]
    codes = state.move_codes(safe=False).tolist()
    rare = [move for move, code in zip(moves, codes, strict=True) if code >> 26]
    return rng.choice(rare if rare and rng.random() < 0.5 else moves)


def labelled(state, move):
    """A move's SAN, which must read back."""
    presenter = presenter_of(state.game)
    text = presenter.label(state, move)
    assert presenter.read(state, text) == move, f"{text} in {state.position}"
    return text


def play_beside(name, game, rng, plies, every=1, shuffling=0.0, start=None, label=False):
    """A random game, compared every so many plies and at its end. Returns its last state."""
    state = game.parse(start) if start else game.start()
    start, played, labels = start or pyffish.start_fen(name), [], []
    while True:
        if len(played) % every == 0 or state.outcome or len(played) == plies:
            compare(name, state, start, played)
        if state.outcome or len(played) == plies:
            break
        played.append(choose(state, played, rng, shuffling))
        labels += [labelled(state, played[-1])] if label else []
        state = state.play(played[-1])
    if label:
        expected = pyffish.get_san_moves(name, start, played, False, pyffish.NOTATION_SAN)
        for ours, theirs in zip(labels, expected, strict=True):
            # The referee's SAN is ambiguous for some entries by a gate, and some promoted drops.
            gated = "/" in ours and ours[0] + ours[2:] == theirs
            turned = ours.startswith("+") and ours[2:] == theirs[1:]
            assert ours == theirs or gated or turned, (
                f"{ours} for {theirs} in {name}: {start} moves {played}"
            )
    return state
