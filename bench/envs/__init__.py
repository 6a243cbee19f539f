"""The games for learners: in batches, and through PettingZoo and OpenSpiel."""

from typing import TYPE_CHECKING

from search.lazy import lazy_names

if TYPE_CHECKING:
    from bench.envs.batch import BatchEnv
    from bench.envs.common import make_encoding
    from bench.envs.openspiel import openspiel_game, register_openspiel
    from bench.envs.zoo import pettingzoo_env
else:
    __getattr__ = lazy_names(__name__)

__all__ = ["BatchEnv", "make_encoding", "openspiel_game", "pettingzoo_env", "register_openspiel"]
