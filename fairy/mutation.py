"""Mutators on a variant. A setting becomes a key, and only a hook has to be compiled."""

from collections.abc import Sequence
from dataclasses import replace

from eeex.mutators.builtin import FATE
from eeex.mutators.chain import is_orthodox, merged_settings
from eeex.mutators.mutator import HOOKS, Mutator
from fairy.variant import Side, Variant
from search.inputs.errors import InputError
from search.pieces.regions import NOWHERE
from search.pieces.table import MAX_KINDS

_USUAL = Mutator("usual")


def compiled(mutators: Sequence[Mutator]) -> tuple[Mutator, ...]:
    """Those that the kernels must be compiled with."""
    return tuple(m for m in mutators if not m.capturer_moves or any(getattr(m, h) for h in HOOKS))


def mutated(variant: Variant, mutators: Sequence[Mutator]) -> Variant:
    """The variant with the mutators' settings. A contradiction is refused with its reason."""
    rules, hooked = merged_settings(mutators), compiled(mutators)
    _check(variant, rules, hooked)

    def changed(number: int, side: Side) -> Side:
        if rules.double_step_ranks != _USUAL.double_step_ranks:
            ranks = (variant.rank(number, rank) for rank in rules.double_step_ranks)
            side = replace(side, double_step_zone=NOWHERE.union(*ranks))
        if not rules.royal:
            side = replace(side, promotions=side.promotions + variant.king)
        return replace(side, passing="always") if rules.may_pass else side

    return replace(
        variant,
        sides=(changed(0, variant.sides[0]), changed(1, variant.sides[1])),
        king=variant.king * rules.royal,
        castling=variant.castling and rules.castling,
        must_capture=variant.must_capture or rules.must_capture,
        stalemated=variant.stalemated if rules.stalemated == "draws" else rules.stalemated,
    )


def _check(variant: Variant, rules: Mutator, hooked: Sequence[Mutator]) -> None:
    if not variant.double_step and set(rules.double_step_ranks) - {2}:
        raise InputError("double_step=false contradicts a mutator that allows more double steps")
    if rules.counter and variant.count_checks:
        raise InputError("count_checks contradicts a mutator that has a counter")
    if rules.may_pass and variant.must_capture:
        raise InputError("must_capture contradicts a mutator that lets a side pass")
    if variant.king not in ("", "K") and not rules.royal:
        raise InputError("a mutator that leaves nothing royal needs the king to be K")
    if not hooked:
        return
    name = hooked[0].name
    if variant.size.is_wide:
        raise InputError(f"{name} has hooks, which need a board of at most 8×8")
    if len(variant.letters) > MAX_KINDS:
        raise InputError(f"{name} knows {MAX_KINDS} kinds, and this game has more with chess's six")
    own_effects = {
        "vital_are_royal": variant.vital_are_royal,
        "explosions": variant.explosions,
        "petrified": variant.petrified,
        "flips": variant.flips != "none",
        "gates": variant.gates != "none",
        "endless_hand": variant.endless_hand,
    }
    for key in filter(own_effects.get, () if is_orthodox(hooked) else own_effects):
        raise InputError(f"{name} cannot be combined with a game that has {key}")
    for mutator in hooked if variant.captures_go_to_hand else ():
        if mutator.after_move or (mutator.on_capture and FATE not in mutator.decides):
            raise InputError(f"{mutator.name} could add pieces without end to captures_go_to_hand")
