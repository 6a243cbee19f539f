"""The vector code for move lists writes what the plain code does, in the same order."""

import os
import subprocess
import sys

import pytest

import bench
from search.kernel.picking import PICKS
from tests.imports import ROOT

SCRIPT = """
import hashlib, random, sys, bench
from search.kernel.picking import PICKS
digest, game = hashlib.sha256(), bench.make_game(sys.argv[1])
for seed in range(40):
    state, rng = game.parse(sys.argv[2]) if sys.argv[2] else game.start(seed), random.Random(seed)
    while not state.outcome:
        digest.update(state.move_codes(True).tobytes() + state.move_codes(False).tobytes())
        state = state.play(rng.choice(state.safe_moves or state.moves))
print(PICKS, digest.hexdigest())
"""


@pytest.mark.parametrize("spec", ["jurassic:V=Q,P=fF2,files=6", "jurassic:S=frN,T=KN"])
def test_changed_pieces_list_as_many_moves_as_they_count(spec):
    """Some have too many squares for a vector, and some move otherwise for Black."""
    start, moves = bench.make_game(spec).opening(0, 18)
    state = start.play_all(moves)
    assert bench.perft(state, 4, listed=True).nodes == bench.perft(state, 4).nodes > 1000


@pytest.mark.thorough
@pytest.mark.skipif(not PICKS, reason="this CPU does not run that code")
@pytest.mark.parametrize(
    ("spec", "start"),
    [
        ("chess", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"),
        ("eeex", ""),
        ("eeex-fixed", ""),
        ("jurassic", ""),
        ("jurassic:V=Q,P=fF2,files=6", ""),
        ("chess:start=960", ""),
    ],
)
def test_the_lists_are_those_of_a_cpu_without_it(spec, start):
    def played(**settings):
        command = [sys.executable, "-c", SCRIPT, spec, start]
        return subprocess.check_output(command, env=os.environ | settings, cwd=ROOT).split()

    here, elsewhere = played(), played(NUMBA_CPU_NAME="znver2")
    assert (here[0], elsewhere[0]) == (b"True", b"False") and here[1] == elsewhere[1]
