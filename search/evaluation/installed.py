"""A network's weights as the kernels read them. The threads of a search share one copy."""

from collections.abc import Mapping
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from search.evaluation import nnue, policy
from search.evaluation.linear import packed_weights
from search.evaluation.network import Network
from search.game.codes import FULL_PHASE
from search.kernel.memory import allocate

_VALUES = WeakKeyDictionary[Network, np.ndarray]()
_POLICIES = WeakKeyDictionary[Network, np.ndarray]()


def installed_value(network: Network) -> np.ndarray:
    """An array of one record of `nnue.WEIGHTS`, which lives as long as the network."""
    if network not in _VALUES:
        tables, phases = network.tables, np.arange(FULL_PHASE + 1)
        opening, ending = tables["outputs"]
        blended = (np.outer(phases, opening) + np.outer(phases[::-1], ending)) / FULL_PHASE
        direct = packed_weights(tables["direct"])
        filled = {"rows": tables["rows"], "outputs": np.rint(blended), "direct": direct}
        record = _record(nnue.WEIGHTS, filled)
        record["tempo"] = packed_weights(tables["tempo"][None])
        _VALUES.setdefault(network, record)  # another thread may have been quicker
    return _VALUES[network]


def installed_policy(network: Network | None, cells: int) -> np.ndarray:
    """The same for `policy.WEIGHTS`. Without a learnt policy, it is the prior from captures."""
    if network is None or network.policy is None:
        return _prior_from_captures(cells)
    if network not in _POLICIES:
        record = _record(policy.WEIGHTS, network.policy)
        record["hidden"] = policy.HIDDEN
        _POLICIES.setdefault(network, record)
    return _POLICIES[network]


@cache
def _prior_from_captures(cells: int) -> np.ndarray:
    return _record(policy.WEIGHTS, {"tables": policy.tables_from_captures(cells)})


def _record(dtype: np.dtype, tables: Mapping[str, np.ndarray]) -> np.ndarray:
    record = allocate(1, dtype, "the network")
    for name, values in tables.items():
        record[name][0, : values.size] = values.ravel()
    return record
