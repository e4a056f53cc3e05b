"""The state of one machine, in a SQLite file that its processes share."""

import contextlib
import fcntl
import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from apexe.core.call import Answer, Question
from apexe.core.middleware import Window
from apexe.state.model import (
    MAX_LISTED_TASKS,
    MAX_PENDING,
    TASK_SECONDS,
    Pending,
    State,
    StateUnavailable,
    too_many_pending,
)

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
        approvers TEXT NOT NULL,            -- a JSON list of roles
        asked REAL NOT NULL,
        expires REAL NOT NULL,
        granted INTEGER,                    -- null until a person answers
        answered_by TEXT,
        lasting INTEGER NOT NULL DEFAULT 0  -- good for any number of calls until it expires
    )""",
    "CREATE TABLE uses (key TEXT NOT NULL, expires REAL NOT NULL)",
    "CREATE INDEX uses_by_key ON uses (key, expires)",
    "CREATE TABLE tasks (owner TEXT, id TEXT, content BLOB, expires REAL, PRIMARY KEY (owner, id))",
    *(f"CREATE INDEX {each}_by_age ON {each} (expires)" for each in ("approvals", "uses", "tasks")),
    f"PRAGMA user_version = {FORMAT}",
)


def sqlite_state(path: str) -> State:
    return State(_Approvals(path, "approvals"), _Limits(path, "uses"), _Tasks(path, "tasks"))


def _create(path: str) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    folder = os.open(os.path.dirname(path), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        if not os.path.exists(path):
            # A process that has a deleted file open keeps its log alive, which would not fit.
            for left in (f"{path}-wal", f"{path}-shm"):
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(left)
            os.close(os.open(path, os.O_CREAT, 0o600))
    finally:
        os.close(folder)


class _Table:
    synchronous = "NORMAL"
    """A power cut may lose the last rows, but never damages the file."""

    def __init__(self, path: str, name: str) -> None:
        self.path, self.name = path, name
        self.turn = threading.Lock()
        # By process and file: a connection must not cross a fork, and the file may be replaced.
        self.connections: dict[tuple[int, int], sqlite3.Connection] = {}

    def connection(self) -> "sqlite3.Connection":
        import sqlite3

        if not os.path.exists(self.path):
            _create(self.path)
        key = os.getpid(), os.stat(self.path).st_ino
        if key not in self.connections:
            for earlier in [each for each in self.connections if each[0] == os.getpid()]:
                self.connections.pop(earlier).close()
            db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            # Another process may be making the same change, and this one works without it.
            with contextlib.suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = WAL")
            db.execute(f"PRAGMA synchronous = {self.synchronous}")
            self.connections[key] = db
        return self.connections[key]

    @contextlib.contextmanager
    def transaction(self) -> Iterator["sqlite3.Connection"]:
        """Without the rows that have expired."""
        import sqlite3

        try:
            with self.turn, self.connection() as db:
                db.execute("BEGIN IMMEDIATE")
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT:
                    raise StateUnavailable(f"{self.path} was written by a later version of apexe")
                for statement in _TABLES if version == 0 else ():
                    db.execute(statement)
                db.execute(f"DELETE FROM {self.name} WHERE expires <= ?", [time.time()])
                yield db
        except (sqlite3.Error, OSError) as error:
            raise StateUnavailable(f"cannot use the state in {self.path}: {error}") from None


class _Approvals(_Table):
    synchronous = "FULL"
    """A grant that was used must stay used."""

    def request(self, question: Question, seconds: float) -> str:
        with self.transaction() as db:
            if known := db.execute(
                "SELECT id FROM approvals WHERE key = ?", [question.key]
            ).fetchone():
                return str(known[0])
            count = "SELECT count(*) FROM approvals WHERE caller = ? AND granted IS NULL"
            if db.execute(count, [question.caller]).fetchone()[0] >= MAX_PENDING:
                raise too_many_pending()
            return self.insert(db, question, seconds, None)

    def remember(self, question: Question, answer: Answer) -> None:
        with self.transaction() as db:
            self.insert(db, question, answer.seconds, answer.by)

    def redeem(self, question: Question) -> Answer | None:
        if not os.path.exists(self.path):
            return None
        with self.transaction() as db:
            query = "SELECT granted, answered_by, lasting FROM approvals WHERE key = ?"
            granted, by, lasting = db.execute(query, [question.key]).fetchone() or (None, "", 0)
            if granted is None:
                return None
            if not lasting:
                db.execute("DELETE FROM approvals WHERE key = ?", [question.key])
            return Answer(bool(granted), by)

    def pending(self) -> list[Pending]:
        with self.transaction() as db:
            columns = "id, caller, tool, text, asked, expires, approvers"
            rows = db.execute(
                f"SELECT {columns} FROM approvals WHERE granted IS NULL ORDER BY asked"
            )
            return [replace(Pending(*row), approvers=tuple(json.loads(row[-1]))) for row in rows]

    def answer(self, id: str, answer: Answer, key: str | None = None) -> bool:
        # An answer for one use waits for its call as long as the question could.
        update = """UPDATE approvals
            SET granted = :granted, answered_by = :by, lasting = :seconds > 0,
                expires = :now + coalesce(nullif(:seconds, 0), expires - asked)
            WHERE id = :id AND granted IS NULL AND key = coalesce(:key, key)"""
        values = {"granted": answer.granted, "by": answer.by, "seconds": answer.seconds}
        with self.transaction() as db:
            return (
                db.execute(update, values | {"id": id, "key": key, "now": time.time()}).rowcount
                == 1
            )

    def insert(
        self, db: "sqlite3.Connection", question: Question, seconds: float, by: str | None
    ) -> str:
        id, now, granted = os.urandom(5).hex(), time.time(), by and 1
        about = (
            id,
            question.key,
            question.caller,
            question.tool,
            question.text,
            json.dumps(question.approvers),
        )
        row = (*about, now, now + seconds, granted, by, bool(granted))
        db.execute(f"INSERT OR REPLACE INTO approvals VALUES ({', '.join('?' * len(row))})", row)
        return id


class _Limits(_Table):
    def take(self, windows: Sequence[Window], dry: bool = False) -> tuple[Window, float] | None:
        if not windows or (dry and not os.path.exists(self.path)):
            return next(((each, each.seconds) for each in windows if each.most < 1), None)
        with self.transaction() as db:
            now = time.time()
            for window in windows:
                count, first = db.execute(
                    "SELECT count(*), min(expires) FROM uses WHERE key = ?", [window.key]
                ).fetchone()
                if count >= window.most:
                    return window, first - now if first else window.seconds
            if not dry:
                db.executemany(
                    "INSERT INTO uses VALUES (?, ?)",
                    [(each.key, now + each.seconds) for each in windows],
                )
        return None


class _Tasks(_Table):
    def put(self, owner: str, id: str, content: bytes | None) -> None:
        expires = time.time() + TASK_SECONDS * bool(content)
        with self.transaction() as db:
            db.execute(
                "INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?)", [owner, id, content, expires]
            )

    def get(self, owner: str, id: str) -> bytes | None:
        with self.transaction() as db:
            row = db.execute(
                "SELECT content FROM tasks WHERE owner = ? AND id = ?", [owner, id]
            ).fetchone()
        return row[0] if row else None

    def newest(self, owner: str) -> list[bytes]:
        query = "SELECT content FROM tasks WHERE owner = ? ORDER BY expires DESC LIMIT ?"
        with self.transaction() as db:
            return [content for (content,) in db.execute(query, [owner, MAX_LISTED_TASKS])]
