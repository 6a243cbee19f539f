"""What the draft decides, what armour break is worth, and how much the leap ruling matters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from jurassic import positions
from jurassic.draft import other_army, splits
from jurassic.game import Jurassic
from jurassic.record import NOBODY, TILE
from jurassic.variant import Variant
from search.study.estimates import PLIES, SHARE, Estimate, Sample
from search.study.exhibits import Cell, Claim, Dots, Exhibit, Fact, Section, Table
from search.study.subject import Lab, Played, Start

MOST_SPLITS = 400  # a pile that splits in more ways has too few games for each
SHOWN = 6  # of the strongest armies, and of the weakest
_OUTCOMES = {
    "white_score": ("White's score", "White scores more", "White scores less"),
    "draw_rate": ("the draw rate", "more games are drawn", "fewer games are drawn"),
    "length": ("the length of a battle", "battles are longer", "battles are shorter"),
}


def experiments(game: Jurassic, lab: Lab) -> Iterator[Section]:
    variant, drafted = game.variant, game.with_armies(None)
    if not 2 < len(splits(variant.pile)) <= MOST_SPLITS:
        return
    deals = [_opening(drafted, lab.seed + number) for number in range(lab.size(0.25))]
    played = lab.self_play("drafted", deals, drafted)
    yield _draft(game, lab, played)
    if variant.equal_army and _entitled(game):
        yield _armour_break(game, lab)
    if not variant.options():
        yield _leap(game, lab, deals, played)


def _opening(game: Jurassic, seed: int) -> Start:
    """Two pieces of each side placed at random. The players place the rest."""
    start, moves = game.opening(seed)
    return start.position, moves


def _draft(game: Jurassic, lab: Lab, drafted: Sequence[Played]) -> Section:
    variant, plain = game.variant, game.with_armies(None)
    pile, dealings = variant.pile, splits(variant.pile)
    armies = list(dealings)
    count = 2 * len(armies) * max(1, round(lab.size(1) / (2 * len(armies))))
    whites = np.resize(armies, count)
    openings = [_opening(game.with_armies(army), lab.seed + n) for n, army in enumerate(whites)]
    scores = np.array([played.score for played in lab.self_play("splits", openings, plain)])
    sample = lab.sample("splits")

    def strength(army: str) -> Estimate:
        as_white, as_black = whites == army, whites == other_army(army, pile)
        points = scores * as_white + (1 - scores) * as_black
        return sample.ratio(points, 1 * as_white + as_black, SHARE)

    # A fit to the pieces ranks the armies, since each one's own few games would rank their luck.
    edges = np.array([_edge(army, pile) for army in whites])
    fit = sample.fit(edges, 2 * scores - 1, np.arange(count))
    values, copies = np.array([w.value for w in fit]), np.array([w.copies for w in fit])

    def fitted(army: str) -> Estimate:
        edge = _edge(army, pile)[1:]
        return Estimate(edge @ values[1:], edge @ copies[1:], count).map(_as_score, SHARE)

    ranked = sorted(armies, key=lambda army: -fitted(army).value)
    ends = ranked[:SHOWN] + ranked[-SHOWN:]
    explained, favourite = _foretold(variant, values, drafted, lab.sample("drafted"))
    claims = [
        Claim(
            "favoured_army",
            "the score of the army that the draft favours",
            favourite,
            0.5,
            "an even {}",
            "The draft matters: the army that it favours comes out ahead.",
            "The army that the fit favours does worse.",
            headline=True,
        ),
    ]
    contrasts = []
    if variant.equal_army:
        equal_game = game.with_armies(variant.equal_army)
        openings = [_opening(equal_game, lab.seed + number) for number in range(len(drafted))]
        equal = _outcomes(lab.self_play("equal", openings, plain), lab.sample("equal"))
        dealt = _outcomes(drafted, lab.sample("drafted"))
        when, title = "with equal armies", "Equal armies against drafted ones"
        claims += _contrast("equal_armies", when, equal, dealt, "{} with drafted ones")
        contrasts.append(_contrast_table("equal-armies", title, equal=equal, drafted=dealt))
    fact = Fact(
        "How much the draft decides.",
        f"Knowing only the armies explains {{}} of the variance in results. {ranked[0]} ranks "
        f"first of the {len(armies)} armies, and is fitted to score {{}} against its other half.",
        [explained, fitted(ranked[0])],
    )
    deals = sum(dealings.values())
    rows: list[list[Cell]] = [
        [army, other_army(army, pile), f"{dealings[army]} in {deals}", strength(army), fitted(army)]
        for army in ranked
    ]
    exhibits: list[Exhibit] = [
        Dots(
            "strongest-armies",
            "The strongest and the weakest armies",
            "score against the rest of the pile",
            "army",
            {
                "fitted": {army: fitted(army) for army in ends},
                "played": {army: strength(army) for army in ends},
            },
            ", ".join(f"{letter} {variant[letter].name}" for letter in sorted(set(pile))) + ".",
            0.5,
        ),
        *contrasts,
        Table(
            "splits",
            f"All {len(armies)} splits",
            ["army", "against", "deals", "played score", "fitted score"],
            rows,
            "A score counts the army's games with both colours.",
        ),
    ]
    text = (
        f"Each of the {len(armies)} splits of the pile was played {count // len(armies):,} times. "
        "A fit of the results to the pieces in each army was then tested on "
        f"{len(drafted):,} fresh deals, which it had not seen."
    )
    title = f"{game.spec}: the draft"
    return Section("draft", title, text, exhibits, {game.spec: claims}, {game.spec: [fact]})


def _edge(army: str, pile: str) -> np.ndarray:
    """The first move, and White's surplus of each kind. That of the last kind follows."""
    surplus = (2 * army.count(kind) - pile.count(kind) for kind in sorted(set(pile))[:-1])
    return np.array([1, *surplus], float)


def _as_score(lead: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(lead)) / 2


def _foretold(
    variant: Variant, fit: np.ndarray, games: Sequence[Played], sample: Sample
) -> tuple[Estimate, Estimate]:
    """On fresh games: the variance that the armies explain, and the favoured army's score."""
    scores = np.array([played.score for played in games])
    hands = (positions.read(played.start, variant).hands[0] for played in games)
    whites = [other_army(variant.given + TILE, hand) for hand in hands]
    leads = np.array([_edge(army, variant.pile)[1:] @ fit[1:] for army in whites])
    missed = sample.ratio((scores - _as_score(leads + fit[0])) ** 2, (scores - scores.mean()) ** 2)
    favoured = np.select([leads > 0, leads < 0], [scores, 1 - scores], np.nan)
    return missed.map(lambda part: 1 - part, SHARE), sample.mean(favoured, SHARE)


def _entitled(game: Jurassic) -> list[str]:
    """The armies whose general breaks armour, once for each deal."""
    variant = game.variant
    return [
        army
        for army, deals in splits(variant.pile).items()
        if positions.read(game.dealt(army), variant).breaker == 0
        for _ in range(deals)
    ]


def _armour_break(game: Jurassic, lab: Lab) -> Section:
    """The same openings with the power and without, for White and Black in turn."""
    variant, plain = game.variant, game.with_armies(None)
    knowing = [letter for letter in variant.held[:-1] if variant.knows_armour(letter)][::-1]
    series: dict[str, dict[str, Estimate]] = {"with armour break": {}, "without": {}}
    claims = []
    cases = {
        "entitled": (f"an army with no {' or '.join(knowing)}", _entitled(game)),
        "granted": ("one of two equal armies", [variant.equal_army or ""]),
    }
    for name, (label, armies) in cases.items():
        sides = np.arange(lab.size(0.15)) % 2
        scores = []
        for powered in (True, False):
            openings = []
            for number, side in enumerate(sides.tolist()):
                army = armies[number // 2 % len(armies)]
                dealt = game.with_armies(other_army(army, variant.pile) if side else army)
                start, moves = _opening(dealt, lab.seed + number)
                setup = replace(positions.read(start, variant), breaker=side if powered else NOBODY)
                openings.append((positions.write(setup, variant), moves))
            games = lab.self_play(f"break-{name}-{'on' if powered else 'off'}", openings, plain)
            own = np.abs(sides - np.array([played.score for played in games]))
            scores.append(lab.sample(f"break-{name}").mean(own, SHARE))
        series["with armour break"][label], series["without"][label] = scores
        claims.append(
            Claim(
                f"armour_break_{name}",
                f"the score with armour break of {label}",
                scores[0],
                scores[1],
                "{} without it",
                f"Armour break helps {label}.",
                f"Armour break harms {label}.",
                headline=name == "entitled",
            )
        )
    plot = Dots("armour-break", "What a general's armour break is worth", "score", "army", series)
    text = (
        f"An army drafted with no {' and no '.join(variant[letter].name for letter in knowing)} "
        "has a general who breaks armour. The same "
        "openings were played with that power and without. Since such armies may be lost either "
        "way, the power was also granted to one of two equal armies."
    )
    return Section("armour", f"{game.spec}: armour break", text, [plot], {game.spec: claims})


def _leap(game: Jurassic, lab: Lab, deals: Sequence[Start], played: Sequence[Played]) -> Section:
    ruling = game.variant.leap
    other = lab.self_play("other-ruling", deals, Jurassic(None, not ruling))
    by_ruling = {ruling: played, not ruling: other}
    without, leaping = (_outcomes(by_ruling[leap], lab.sample("drafted")) for leap in (False, True))
    score = lab.unaware_score("as-if-no-leap", Jurassic(None, True), "jurassic", lab.size(0.15))
    unaware = Claim(
        "ignoring_leap",
        "the strength under leap=true of a player who plans without it",
        score.elo(),
        0.0,
        "{} for one who knows the ruling",
        "Under leap=true, a player who plans without it does better.",
        "The leap ruling changes how to play: ignoring it costs games.",
        headline=True,
    )
    claims = [unaware, *_contrast("leap", "with leap=true", leaping, without, "{} without")]
    table = _contrast_table(
        "leap", "The same deals under both rulings", leap=leaping, no_leap=without
    )
    text = (
        "The published rules do not say whether a Pterodactyl or a Velociraptor may pass over a "
        "piece. The same deals were played both ways, and a player who plans without the leap met "
        "one who uses it."
    )
    return Section("leap", f"{game.spec}: the leap ruling", text, [table], {game.spec: claims})


def _outcomes(games: Sequence[Played], sample: Sample) -> dict[str, Estimate]:
    return {
        "white_score": sample.mean([played.score for played in games], SHARE),
        "draw_rate": sample.mean([played.score == 0.5 for played in games], SHARE),
        "length": sample.mean([played.plies for played in games], PLIES),
    }


def _contrast(
    key: str, when: str, changed: Mapping[str, Estimate], usual: Mapping[str, Estimate], versus: str
) -> Iterator[Claim]:
    for measure, (label, more, less) in _OUTCOMES.items():
        more, less = (f"{when.capitalize()}, {words}." for words in (more, less))
        yield Claim(
            f"{key}_{measure}",
            f"{label} {when}",
            changed[measure],
            usual[measure],
            versus,
            more,
            less,
            headline=f"{key}_{measure}" == "equal_armies_draw_rate",
        )


def _contrast_table(key: str, title: str, **cases: Mapping[str, Estimate]) -> Table:
    rows: list[list[Cell]] = [
        [label, *(case[measure] for case in cases.values())]
        for measure, (label, _, _) in _OUTCOMES.items()
    ]
    return Table(key, title, ["measure", *(name.replace("_", " ") for name in cases)], rows)
