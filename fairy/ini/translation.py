"""A section of a variants.ini as options on a game of the catalogue."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from fairy import catalogue, consistency
from fairy.game import FairyGame
from fairy.ini import vocabulary as words
from fairy.ini.draft import Draft, draft_of
from fairy.ini.sections import Section, choose, read_sections
from fairy.notation.fen import hand_order
from fairy.notation.validation import mend
from fairy.options import PREFIXES, configure, differences
from fairy.values import read_moves
from fairy.variant import PAWN_MOVES
from search.game.board import LARGEST
from search.inputs.errors import InputError, quoted
from search.inputs.settings import boolean
from search.pieces.options import MAX_NAME_LENGTH, escaped
from search.pieces.regions import ANY, read_region

Reading = Callable[[Draft, str], None]
_SIDES = {"": PREFIXES, "White": PREFIXES[:1], "Black": PREFIXES[1:]}
_WINGS = {"": "never", "k": "kingside", "q": "queenside", "kq": "either"}


def translate(lines: Iterable[tuple[int, str]], name: str | None) -> tuple[str, dict[str, str]]:
    """The base and the options of one variant of a file. With one section it needs no name."""
    sections = read_sections(lines)
    chain = [choose(sections, name)]
    while (parent := sections.get(chain[-1].parent)) and parent.line < chain[-1].line:
        chain.append(parent)
    draft = _inherited(chain[-1])
    for section in reversed(chain):
        _read_section(draft, section)
    for cause in draft.lacking.values():
        raise catalogue.refusal(chain[0].name, cause)
    try:
        options = _options(draft)
    except InputError as error:
        starts = [s.entries["startfen"] for s in chain if "startfen" in s.entries]
        if starts and str(error).startswith("start:"):
            raise starts[0].fault(str(error).replace("start", "startFen", 1)) from None
        raise InputError(f"line {chain[0].line}: in {chain[0].name}, {error}") from None
    title = "".join(filter(str.isprintable, chain[0].name))[:MAX_NAME_LENGTH]
    return draft.base, {key: escaped(value) for key, value in {"name": title, **options}.items()}


def _inherited(section: Section) -> Draft:
    parent = catalogue.ROOT if section.parent in ("", "chess") else section.parent
    if parent in catalogue.LACKING:
        raise catalogue.refusal(f"{section.name}, like {parent},", catalogue.LACKING[parent])
    if parent not in catalogue.BASES:
        raise InputError(
            f"line {section.line}: {quoted(parent)} is no earlier section, and not in the catalogue"
        )
    draft = draft_of(parent)
    for name in list(draft.letters) if not section.parent else ():
        draft.remove(name)
    return draft


def _read_section(draft: Draft, section: Section) -> None:
    for fault in section.faults:
        raise InputError(fault)
    for key, entry in section.entries.items():
        if key not in _BY_LOWERCASE:
            nearest = get_close_matches(key[:99], _BY_LOWERCASE, 1)
            hint = "".join(f" Did you mean {_BY_LOWERCASE[near]}?" for near in nearest)
            raise entry.fault(f"unknown key {quoted(entry.key)}.{hint}")
    if not boolean(draft.values["double_step"]):  # such a parent has lost its regions for them
        draft.values |= {f"{prefix}double_step_zone": "" for prefix in PREFIXES}
    for key, reading in _READINGS.items():
        if key.lower() in section.entries:
            entry = section.entries[key.lower()]
            try:
                reading(draft, entry.value)
            except ValueError as error:
                raise entry.fault(f"{key} = {quoted(entry.value)}: {error}") from None
            if key in draft.lacking:
                draft.lacking[key] = f"{key} = {entry.value[:20]} (line {entry.line})"
    switch = draft.switches
    draft.lacking.pop("chase", None)
    if boolean(draft.values["chase"]) and boolean(draft.values["drops"]):
        draft.lacking["chase"] = "chasingRule with pieceDrops"
    draft.lacking.pop("gating", None)
    if switch["gating"] and switch["seirawanGating"] == switch["cambodianMoves"]:
        draft.lacking["gating"] = "gating with both or neither of seirawanGating and cambodianMoves"


def _options(draft: Draft) -> dict[str, object]:
    draft.check()
    base = catalogue.variant_named(draft.base)
    variant = configure(base, draft.base, draft.options())[0]
    # What makes no difference stays as the base has it.
    pieces = variant.by_letter
    variant = replace(variant, hand_order="".join(x for x in base.hand_order if x in pieces))
    if variant.has_hands and hand_order(variant) != draft.hand_order:
        variant = replace(variant, hand_order=draft.hand_order)
    if not variant.pawn and base.pawn in pieces and pieces[base.pawn].moves != PAWN_MOVES:
        variant = replace(variant, pawn=base.pawn * (base.pawn != variant.king))
    # Without an en passant field, Fairy-Stockfish loses the clock and takes the move number for it.
    start = re.sub(r"^(\S+ [wb] -) \d+ (\d+)$", r"\1 - \2 1", variant.start)
    variant = replace(variant, start=start)
    consistency.check(variant)
    mended, dropped = mend(variant.start, variant)
    variant = replace(variant, start=mended) if dropped else variant
    FairyGame(draft.base, base, variant, None, ())  # refuses a start that cannot be
    return differences(variant, base)


def _piece(name: str, draft: Draft, text: str) -> None:
    if not text:
        return
    parts = re.fullmatch(r"-|([A-Za-z])(?::(.*))?", text)
    if not parts or (name in words.CUSTOM and parts[1] and parts[2] is None):
        raise ValueError(
            "expected a letter and its moves, as in a:BN"
            if name in words.CUSTOM
            else "expected a letter, or -"
        )
    if not parts[1]:
        return draft.remove(name)
    own = parts[2] is not None and name in (*words.CUSTOM, "king")
    moves = read_moves(parts[2]) if own else words.PIECES[name]
    draft.add(name, parts[1].upper(), moves.replace("e", ""))
    for prefix in PREFIXES if "e" in moves else ():
        draft.roles[f"{prefix}en_passant_by"].append(name)


def _types(draft: Draft, letters: str) -> list[str]:
    types = {ANY: ANY} | {letter: name for name, letter in draft.letters.items()}
    named = "".join(letters.upper().split()).partition("-")[0]
    if unknown := set(named) - types.keys():
        raise ValueError(f"no piece has the letter {quoted(min(unknown).lower())}")
    return [types[letter] for letter in named]


def _role(keys: Iterable[str], draft: Draft, text: str) -> None:
    for key in keys:
        any_by_default = key.endswith(("goal_piece", "must_drop"))
        draft.roles[key] = _types(draft, text) or [ANY] * any_by_default


def _value(keys: Iterable[str], translated: words.Translate, draft: Draft, text: str) -> None:
    draft.values |= dict.fromkeys(keys, translated(text))


def _plain(theirs: str, draft: Draft, text: str) -> None:
    ours, translated = words.PLAIN[theirs]
    value = draft.values[ours] = translated(text)
    too_far = translated is words.rank and int(value) > LARGEST.ranks
    _note_lack(draft, theirs, too_far or value in ("anyside", "janggi"))


def _note_lack(draft: Draft, key: str, lacks: bool) -> None:
    draft.lacking.pop(key, None)
    draft.lacking |= {key: key} if lacks else {}


def _lacking(key: str, draft: Draft, text: str) -> None:
    _note_lack(draft, key, text.lower() != words.LACKING[key])


def _switch(names: Iterable[str], draft: Draft, text: str) -> None:
    draft.switches |= dict.fromkeys(names, boolean(text))


def _switched_roles(key: str, draft: Draft, text: str) -> None:
    draft.roles |= {
        role: names * boolean(text) for role, names in words.SWITCHED_ROLES[key].items()
    }


def _mobility(name: str, key: str, draft: Draft, text: str) -> None:
    draft.traits[name][key] = text if read_region(text) else ANY


def _pairs(trait: str, draft: Draft, text: str) -> None:
    for pair in text.split():
        letter, _, value = pair.partition(":")
        if not (len(letter) == 1 and letter.isalpha() and value):
            raise ValueError("expected pairs such as p:g or q:1")
        value = words.count(value) if trait == "limit" else "".join(_types(draft, value)[:1])
        draft.traits[_types(draft, letter)[0]][trait] = value


def _ranks(key: str, draft: Draft, first: int, last: int) -> None:
    top = int(draft.values["ranks"])
    ranks = range(first, min(last, top) + 1)
    draft.values[f"white_{key}"] = " ".join(f"*{rank}" for rank in ranks if rank <= 10)
    draft.values[f"black_{key}"] = " ".join(
        f"*{top + 1 - rank}" for rank in ranks if top - rank < 10
    )


def _castling_wins(draft: Draft, text: str) -> None:
    if not re.fullmatch(r"[KQkq ]*-?", text):
        raise ValueError("expected some of KQkq, or -")
    for prefix, letters in zip(PREFIXES, ("KQ", "kq"), strict=True):
        wings = "".join(letter for letter in letters if letter in text).lower()
        draft.values[f"{prefix}castling_wins"] = _WINGS[wings]


def _per_file(draft: Draft, text: str) -> None:
    draft.per_file = min(int(words.count(text)), 10)


def _soldiers_rank(draft: Draft, text: str) -> None:
    draft.traits["soldier"]["sidesteps_from"] = words.rank(text)


def _sided(reading: Callable[..., None], ours: Iterable[str], *more: object) -> dict[str, Reading]:
    """The reading of a key for both sides, and those of its forms for one."""
    return {
        suffix: partial(reading, [prefix + key for prefix in prefixes for key in ours], *more)
        for suffix, prefixes in _SIDES.items()
    }


def _readings() -> Iterator[tuple[str, Reading]]:
    """Every key, in the order in which they take effect."""
    yield from ((key, partial(_plain, key)) for key in words.PLAIN)
    for name in words.PIECES:
        yield name, partial(_piece, name)
        for side in ("White", "Black"):
            key = f"mobilityRegion{side}{name[0].upper()}{name[1:]}"
            yield key, partial(_mobility, name, f"{side.lower()}_region")
    yield "promotionRank", lambda d, text: _ranks("promotion_zone", d, int(words.rank(text)), 12)
    yield "doubleStepRank", lambda d, text: _ranks("double_step_zone", d, 2, int(words.rank(text)))
    yield (
        "dropOnTop",
        lambda d, text: d.values.update({"drop_rule": "stacked"} if boolean(text) else {}),
    )
    yield "castlingQueensideFile", _sided(_value, ["queenside_file"], words.file)[""]
    yield "pawnTypes", _sided(_role, ("promoting", "en_passant_by", "progress_by"))[""]
    sided = {theirs: _sided(_value, [ours], words.region) for theirs, ours in words.REGIONS.items()}
    sided |= {theirs: _sided(_role, [ours]) for theirs, ours in words.SIDED_ROLES.items()}
    sided |= {"pass": _sided(_switch, ["pass"]), "passOnStalemate": _sided(_switch, ["stuck"])}
    forms = {key + suffix: read for key, each in sided.items() for suffix, read in each.items()}
    yield from ((earlier, forms[key]) for earlier, key in words.EARLIER_NAMES.items())
    yield from forms.items()
    yield from ((theirs, partial(_role, [ours])) for theirs, ours in words.ROLES.items())
    yield from ((key, partial(_switched_roles, key)) for key in words.SWITCHED_ROLES)
    yield from ((key, partial(_switch, [key])) for key in words.SWITCHES)
    yield from ((key, partial(_lacking, key)) for key in words.LACKING)
    yield from ((key, lambda draft, text: None) for key in words.IGNORED)
    yield "promotionLimit", partial(_pairs, "limit")
    yield "promotedPieceType", partial(_pairs, "promotes_to")
    yield "dropNoDoubledCount", _per_file
    yield "soldierPromotionRank", _soldiers_rank
    yield "castlingWins", _castling_wins


_READINGS = dict(_readings())
_BY_LOWERCASE = {key.lower(): key for key in _READINGS}
