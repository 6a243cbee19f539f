"""Who played, and what those players rate in chess."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bench.players.kept import is_kept
from bench.stats.elo import estimate
from bench.study.plan import Plan
from search.study.wording import listed

MATCHES = Path(__file__).with_name("ratings.json")
"""The shipped chess network's matches against an engine that is set to play at a given Elo."""


def chess_rating(nodes: float) -> int | None:
    """To the nearest 50, between the limits that were measured, along the logarithm of nodes."""
    matches = json.loads(MATCHES.read_bytes())["matches"]
    limits = [match["nodes"] for match in matches]
    if not limits[0] <= nodes <= limits[-1]:
        return None
    ratings = [m["opponent_elo"] + estimate(m["pentanomial"]).elo for m in matches]
    return 50 * round(float(np.interp(np.log(nodes), np.log(limits), ratings)) / 50)


def ratings(plan: Plan) -> dict[float, int | None]:
    """By the limit of a move. Only alpha-beta as shipped has been rated."""
    rated = plan.player.is_plain and "net" in plan.scale.scoring and not _has_learnt(plan)
    limits = map(plan.limit, plan.scale.levels)
    return {limit: chess_rating(limit) if rated else None for limit in limits}


def players(plans: Sequence[Plan]) -> str:
    """In plain sentences. The control's plan is the first."""
    linear = [p.subject.name for p in plans if p.player.is_plain and "net" not in p.scale.scoring]
    if len(linear) == len(plans):
        why = " It plays without a network, so that it is equally equipped for every game."
    else:  # in a folder that was begun with such players
        why = f" It has no network for {listed(linear)}, and is weaker there." if linear else ""
    if learnt := [plan.subject.name for plan in plans if _has_learnt(plan)]:
        games = plans[0].budget.training_games
        why += f" It first learnt {listed(learnt)} from about {games:,} games against itself."
    return _rated(plans[0]) + why


def _has_learnt(plan: Plan) -> bool:
    return is_kept(plan.scale.scoring.removeprefix("net="))


def _rated(plan: Plan) -> str:
    found, player = ratings(plan), plan.player
    who = "rexlab's alpha-beta bot" if player.is_plain else f"the bot {player.spec()}"
    text = f"The player is {who}"
    if player.knob:
        text += f", with {listed([f'{limit:,}' for limit in found])} {player.knob} for a move"
    if not any(found.values()):
        return f"{text}. Its strength in chess has not been rated."
    scale = json.loads(MATCHES.read_bytes())["scale"]
    rated = {limit: rating for limit, rating in found.items() if rating}
    which = "that rates" if rated == found else f"{listed([f'{n:,}' for n in rated])} nodes rate"
    return f"{text}. In chess {which} about {listed(list(map(str, rated.values())))} Elo, {scale}."
