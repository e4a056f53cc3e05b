"""Questions that wait for a person, and answers that wait for their call, in SQLite."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from apexe.core.call import Answer, Question
from apexe.core.errors import Refused
from apexe.state.database import transaction

if TYPE_CHECKING:
    import sqlite3

MAX_PENDING = 1000
"""For each caller."""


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
        with transaction(self.path) as db:
            db.execute("DELETE FROM approvals WHERE expires <= ?", [time.time()])
            yield db
