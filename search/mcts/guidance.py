"""The settings of a guided search."""

from dataclasses import dataclass

from search.inputs.arguments import whole
from search.inputs.errors import unknown, within

ROOTS = ("gumbel", "puct")
MAX_SIMULATIONS = 100_000


@dataclass(frozen=True)
class Guidance:
    """docs/selfplay.md explains each."""

    sims: int = 32
    root: str = "gumbel"
    noise: bool = False
    temperature: float = 0.0
    c: float = 2.0
    considered: int = 16
    value_scale: float = 0.3
    alpha: float = 0.3
    noise_share: float = 0.25
    decisive: bool = True

    def __post_init__(self) -> None:
        if self.root not in ROOTS:
            raise unknown("root selection", str(self.root), ROOTS)
        whole("sims", self.sims, 1, MAX_SIMULATIONS)
        whole("considered", self.considered, 1, 256)
        within("temperature", self.temperature, 0, 100)
        within("c", self.c, 0, 100)
        within("value_scale", self.value_scale, 0, 100)
        within("alpha", self.alpha, 0.001, 100)
        within("noise_share", self.noise_share, 0, 1)
