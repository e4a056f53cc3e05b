"""Questions that wait for a person, and answers that wait for their call, in SQLite."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from apexe.core.call import Answer, Question
from apexe.core.errors import ApexeError, Refused

if TYPE_CHECKING:
    import sqlite3

FORMAT = 1
MAX_PENDING = 1000
"""For each caller."""

_TABLE = """
CREATE TABLE IF NOT EXISTS approvals (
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
)
"""


@dataclass(frozen=True)
class Pending:
    id: str
    caller: str
    tool: str
    text: str
    asked: float
    expires: float


class SqliteApprovals:
    def __init__(self, path: str) -> None:
        self.path = path

    def request(self, question: Question, seconds: float) -> str:
        with self._transaction() as db:
            known = db.execute("SELECT id FROM approvals WHERE key = ?", [question.key]).fetchone()
            if known:
                return str(known[0])
            count = "SELECT count(*) FROM approvals WHERE caller = ? AND granted IS NULL"
            if db.execute(count, [question.caller]).fetchone()[0] >= MAX_PENDING:
                reason = f"{MAX_PENDING} calls of this caller already wait for approval"
                raise Refused(reason, code="APPROVAL_DENIED")
            return self._insert(db, question, seconds, None)

    def remember(self, question: Question, answer: Answer) -> None:
        with self._transaction() as db:
            self._insert(db, question, answer.seconds, answer.by)

    def redeem(self, question: Question) -> Answer | None:
        if not os.path.exists(self.path):
            return None
        with self._transaction() as db:
            query = "SELECT granted, answered_by, lasting FROM approvals WHERE key = ?"
            granted, by, lasting = db.execute(query, [question.key]).fetchone() or (None, "", 0)
            if granted is None:
                return None
            if not lasting:
                db.execute("DELETE FROM approvals WHERE key = ?", [question.key])
            return Answer(bool(granted), by)

    def pending(self) -> list[Pending]:
        with self._transaction() as db:
            columns = "id, caller, tool, text, asked, expires"
            rows = db.execute(
                f"SELECT {columns} FROM approvals WHERE granted IS NULL ORDER BY asked"
            )
            return [Pending(*row) for row in rows]

    def answer(self, id: str, answer: Answer, key: str | None = None) -> bool:
        """Whether that question was still waiting, and had that key if one is given."""
        with self._transaction() as db:
            # An answer for one use waits for its call as long as the question could.
            changed = db.execute(
                """UPDATE approvals
                   SET granted = :granted, answered_by = :by, lasting = :seconds > 0,
                       expires = :now + coalesce(nullif(:seconds, 0), expires - asked)
                   WHERE id = :id AND granted IS NULL AND key = coalesce(:key, key)""",
                {
                    "id": id,
                    "key": key,
                    "now": time.time(),
                    "granted": answer.granted,
                    "by": answer.by,
                    "seconds": answer.seconds,
                },
            )
            return changed.rowcount == 1

    def _insert(
        self, db: "sqlite3.Connection", question: Question, seconds: float, by: str | None
    ) -> str:
        id, now, granted = os.urandom(5).hex(), time.time(), by and 1
        about = (id, question.key, question.caller, question.tool, question.text)
        row = (*about, now, now + seconds, granted, by, bool(granted))
        db.execute("INSERT OR REPLACE INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        return id

    @contextlib.contextmanager
    def _transaction(self) -> Iterator["sqlite3.Connection"]:
        # A connection for each use: asking is rare, and this is safe across threads and forks.
        import sqlite3

        try:
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            if not os.path.exists(self.path):
                os.close(os.open(self.path, os.O_CREAT, 0o600))
            with contextlib.closing(sqlite3.connect(self.path, isolation_level=None)) as db, db:
                db.execute("BEGIN IMMEDIATE")
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT:
                    raise ApexeError(f"{self.path} was written by a later version of apexe")
                if version == 0:
                    db.execute(_TABLE)
                    db.execute(f"PRAGMA user_version = {FORMAT}")
                db.execute("DELETE FROM approvals WHERE expires <= ?", [time.time()])
                yield db
        except (sqlite3.Error, OSError) as error:
            raise ApexeError(f"cannot use the approvals in {self.path}: {error}") from None
