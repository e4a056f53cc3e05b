"""One suite for both stores."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from apexe import Answer, Question, Refused, Window
from apexe.state import open_state

QUESTION = Question("key", "ci", "tool", "text", ("dba",))


@pytest.fixture(params=["sqlite", "redis"])
def state(request, home):
    return open_state(
        request.getfixturevalue("store").url if request.param == "redis" else str(home / "state.db")
    )


def test_a_grant_is_used_exactly_once(state):
    approvals = state.approvals
    id = approvals.request(QUESTION, 60)
    assert approvals.request(QUESTION, 60) == id
    assert [(each.id, each.approvers) for each in approvals.pending()] == [(id, ("dba",))]
    assert approvals.redeem(QUESTION) is None
    assert [approvals.answer(id, Answer(True, "me"), key) for key in ("other", None, None)] == [
        False,
        True,
        False,
    ]
    with ThreadPoolExecutor(8) as pool:
        assert [*filter(None, pool.map(approvals.redeem, [QUESTION] * 8))] == [Answer(True, "me")]
    assert approvals.pending() == []


def test_questions_and_lasting_grants_expire(state):
    approvals = state.approvals
    id = approvals.request(Question("late", "ci", "t", "t"), 0.3)
    approvals.remember(QUESTION, Answer(True, "me", 0.3))
    assert approvals.redeem(QUESTION) == approvals.redeem(QUESTION) == Answer(True, "me")
    time.sleep(0.35)
    assert (approvals.redeem(QUESTION), approvals.answer(id, Answer(True, "me"))) == (None, False)


def test_a_window_holds_under_contention_and_slides(state):
    windows = [Window("a", 5, 1)]
    assert state.limits.take(windows, dry=True) is None
    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(state.limits.take, [windows] * 16)].count(None) == 5
    time.sleep(1)
    assert state.limits.take(windows) is None


def test_tasks_belong_to_their_owner(state):
    state.tasks.put("a", "1", b"x")
    assert (state.tasks.get("a", "1"), state.tasks.get("b", "1"), state.tasks.newest("a")) == (
        b"x",
        None,
        [b"x"],
    )
    state.tasks.put("a", "1", None)
    assert state.tasks.newest("a") == []


def test_an_unreachable_store_refuses_and_recovers(store):
    approvals = open_state(store.url).approvals
    store.stop()
    with pytest.raises(Refused, match="cannot be reached"):
        approvals.redeem(QUESTION)
    store.start()
    time.sleep(1.1)
    assert approvals.request(QUESTION, 60)


def test_a_store_that_is_deleted_starts_afresh_for_everyone(apexe, home):
    path = str(home / ".apexe/state.db")
    approvals = open_state(path).approvals
    approvals.request(QUESTION, 60)
    os.unlink(path)
    assert apexe("approve").stdout == "No call waits for approval.\n"
    assert approvals.request(Question("other", "ci", "tool", "text"), 60) in apexe("approve").stdout
