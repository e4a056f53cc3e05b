"""Policy, catalog and chain, put together."""

from apexe.engine.engine import Engine

__all__ = ["Engine"]
