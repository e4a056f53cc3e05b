"""The state that replicas share, in Redis or Valkey."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from apexe.core.call import Answer, Question
from apexe.core.errors import ApexeError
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

try:
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ImportError:
    raise ApexeError("a Redis or Valkey store needs apexe's `redis` extra") from None

_T = TypeVar("_T")
_PREFIX = "apexe:1"
"""The number is the format's version."""
_PAUSE = 1


def redis_state(url: str) -> State:
    try:
        client = redis.Redis.from_url(
            url, socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 0)
        )
    except ValueError as error:
        raise ApexeError(f"--state is not a usable URL: {error}") from None
    link = _Link(client)
    return State(_Approvals(link), _Limits(link), _Tasks(link))


@dataclass
class _Link:
    client: Any
    down_until: float = 0

    @contextlib.contextmanager
    def up(self) -> Iterator[Any]:
        # After a failure calls are refused for a moment, so that they do not each wait it out.
        if time.monotonic() < self.down_until:
            raise StateUnavailable("the shared state cannot be reached")
        try:
            yield self.client
        except redis.RedisError as error:
            self.down_until = time.monotonic() + _PAUSE
            raise StateUnavailable(
                f"the shared state cannot be reached: {type(error).__name__}"
            ) from None

    def atomically(self, step: Callable[[Any], _T], *watched: str) -> _T:
        """`step` reads, calls `multi`, then writes. It runs again if a watched key has changed."""
        with self.up() as client:
            outcome: _T = client.transaction(step, *watched, value_from_callable=True)
            return outcome


def _key(*parts: str) -> str:
    return ":".join((_PREFIX, *parts))


@dataclass
class _Approvals:
    link: _Link

    def request(self, question: Question, seconds: float) -> str:
        name, own = _key("approval", question.key), _key("asked-by", question.caller)

        def step(pipe: Any) -> str:
            if known := pipe.get(name):
                return str(json.loads(known)["id"])
            now, id = time.time(), os.urandom(5).hex()
            if pipe.zcount(own, now, "+inf") >= MAX_PENDING:
                raise too_many_pending()
            pending = Pending(
                id,
                question.caller,
                question.tool,
                question.text,
                now,
                now + seconds,
                question.approvers,
            )
            pipe.multi()
            pipe.set(name, json.dumps(asdict(pending)), px=int(seconds * 1000) + 1)
            for index in (own, _key("pending")):
                pipe.zremrangebyscore(index, 0, now).zadd(
                    index, {f"{id} {question.key}": pending.expires}
                )
            return id

        return self.link.atomically(step, name)

    def remember(self, question: Question, answer: Answer) -> None:
        with self.link.up() as client:
            record = json.dumps({"id": "", "answer": asdict(answer)})
            client.set(_key("approval", question.key), record, px=int(answer.seconds * 1000) + 1)

    def redeem(self, question: Question) -> Answer | None:
        name = _key("approval", question.key)

        def step(pipe: Any) -> Answer | None:
            answer = json.loads(pipe.get(name) or "{}").get("answer")
            pipe.multi()
            if answer and not answer["seconds"]:
                pipe.delete(name)
            return Answer(answer["granted"], answer["by"]) if answer else None

        return self.link.atomically(step, name)

    def waiting(self) -> dict[str, str]:
        """Each id with its question's key."""
        with self.link.up() as client:
            return dict(
                each.decode().split()
                for each in client.zrangebyscore(_key("pending"), time.time(), "+inf")
            )

    def pending(self) -> list[Pending]:
        names = [_key("approval", key) for key in self.waiting().values()]
        with self.link.up() as client:
            records = map(json.loads, filter(None, client.mget(names) if names else ()))
            found = (
                Pending(**each | {"approvers": tuple(each["approvers"])})
                for each in records
                if "answer" not in each
            )
            return sorted(found, key=lambda each: each.asked)

    def answer(self, id: str, answer: Answer, key: str | None = None) -> bool:
        held = self.waiting().get(id)
        if held is None or key not in (None, held):
            return False
        name = _key("approval", held)

        def step(pipe: Any) -> bool:
            record = json.loads(pipe.get(name) or "{}")
            if record.get("id") != id or "answer" in record:
                return False
            seconds = answer.seconds or record["expires"] - record["asked"]
            pipe.multi()
            pipe.set(
                name, json.dumps({"id": id, "answer": asdict(answer)}), px=int(seconds * 1000) + 1
            )
            for index in (_key("asked-by", record["caller"]), _key("pending")):
                pipe.zrem(index, f"{id} {held}")
            return True

        return self.link.atomically(step, name)


@dataclass
class _Limits:
    link: _Link

    def take(self, windows: Sequence[Window], dry: bool = False) -> tuple[Window, float] | None:
        names = [_key("uses", each.key) for each in windows]

        def step(pipe: Any) -> tuple[Window, float] | None:
            # The store's clock, since those of the replicas may differ.
            seconds, microseconds = pipe.time()
            now = seconds + microseconds / 1e6
            for name, window in zip(names, windows, strict=True):
                if pipe.zcount(name, now, "+inf") >= window.most:
                    first = pipe.zrangebyscore(name, now, "+inf", 0, 1, withscores=True)
                    return window, first[0][1] - now if first else window.seconds
            pipe.multi()
            for name, window in () if dry else zip(names, windows, strict=True):
                pipe.zremrangebyscore(name, 0, now).zadd(
                    name, {os.urandom(8): now + window.seconds}
                )
                pipe.expire(name, int(window.seconds) + 1)
            return None

        return self.link.atomically(step, *names) if windows else None


@dataclass
class _Tasks:
    link: _Link

    def put(self, owner: str, id: str, content: bytes | None) -> None:
        name, index = _key("task", json.dumps([owner, id])), _key("tasks", owner)
        with self.link.up() as client:
            pipe = client.pipeline()
            pipe.set(name, content, ex=TASK_SECONDS) if content else pipe.delete(name)
            pipe.zadd(index, {name: time.time()}).zremrangebyrank(index, 0, -MAX_LISTED_TASKS - 1)
            pipe.expire(index, TASK_SECONDS).execute()

    def get(self, owner: str, id: str) -> bytes | None:
        with self.link.up() as client:
            content: bytes | None = client.get(_key("task", json.dumps([owner, id])))
            return content

    def newest(self, owner: str) -> list[bytes]:
        with self.link.up() as client:
            names = client.zrevrange(_key("tasks", owner), 0, -1)
            return [*filter(None, client.mget(names))] if names else []
