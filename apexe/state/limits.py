"""Sliding windows that hold across processes."""

import os
import time
from collections.abc import Sequence

from apexe.core.middleware import Window
from apexe.state.database import transaction


class SqliteLimits:
    def __init__(self, path: str) -> None:
        self.path = path

    def take(self, windows: Sequence[Window], dry: bool = False) -> tuple[Window, float] | None:
        if not windows or (dry and not os.path.exists(self.path)):
            return next(((each, each.seconds) for each in windows if each.most < 1), None)
        now = time.time()
        with transaction(self.path) as db:
            query = "SELECT count(*), min(expires) FROM uses WHERE key = ? AND expires > ?"
            for window in windows:
                count, first = db.execute(query, [window.key, now]).fetchone()
                if count >= window.most:
                    return window, first - now if first else window.seconds
            if not dry:
                db.execute("DELETE FROM uses WHERE expires <= ?", [now])
                db.executemany(
                    "INSERT INTO uses VALUES (?, ?)",
                    [(each.key, now + each.seconds) for each in windows],
                )
        return None
