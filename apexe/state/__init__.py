"""What outlives a call: approvals, limits, tasks and the audit trail."""

from functools import cache

from apexe.state.model import State


@cache
def open_state(where: str) -> State:
    """A `redis://` URL, which Valkey also answers to, or a SQLite file."""
    if where.startswith(("redis://", "rediss://", "valkey://", "valkeys://")):
        from apexe.state.redis import redis_state

        return redis_state(where.replace("valkey", "redis", 1) if where[0] == "v" else where)
    from apexe.state.sqlite import sqlite_state

    return sqlite_state(where)
