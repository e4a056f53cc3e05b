"""The SQLite file that processes on one machine share."""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from apexe.core.errors import ApexeError

if TYPE_CHECKING:
    import sqlite3

FORMAT = 1

_TABLES = (
    """CREATE TABLE approvals (
        id TEXT PRIMARY KEY,
        key TEXT UNIQUE NOT NULL,
        caller TEXT NOT NULL,
        tool TEXT NOT NULL,
        text TEXT NOT NULL,
        asked REAL NOT NULL,
        expires REAL NOT NULL,
        granted INTEGER,                    -- null until a person answers
        answered_by TEXT,
        lasting INTEGER NOT NULL DEFAULT 0  -- good for any number of calls until it expires
    )""",
    "CREATE TABLE uses (key TEXT NOT NULL, expires REAL NOT NULL)",
    "CREATE INDEX uses_by_key ON uses (key, expires)",
    "CREATE INDEX uses_by_age ON uses (expires)",
)


@contextlib.contextmanager
def transaction(path: str) -> Iterator["sqlite3.Connection"]:
    # A connection for each use, which is safe across threads and forks.
    import sqlite3

    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        if not os.path.exists(path):
            os.close(os.open(path, os.O_CREAT, 0o600))
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise ApexeError(f"{path} was written by a later version of apexe")
            for statement in (*_TABLES, f"PRAGMA user_version = {FORMAT}") if version == 0 else ():
                db.execute(statement)
            yield db
    except (sqlite3.Error, OSError) as error:
        raise ApexeError(f"cannot use the state in {path}: {error}") from None
