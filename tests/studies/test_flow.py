import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from antiphon.storage.site import open_site
from antiphon.storage.tables import judgements, participants, steps
from antiphon.studies.authoring.lifecycle import set_state
from antiphon.studies.collected.judgements import OF_ITS_STEP
from antiphon.web.app import create_app
from tests.studies.support import Run, by_pitch

pytestmark = pytest.mark.both_databases


def stored(site, **where):
    with site.database.read() as connection:
        judged = judgements.c[
            "dimension", "item_a", "item_b", "grade", "reason", "evoi", "probability", "correct"
        ]
        query = select(steps, *judged).filter_by(**where).outerjoin(judgements, OF_ITS_STEP)
        return connection.execute(query.order_by(steps.c.id)).all()


def age_steps(site, seconds):
    with site.database.write() as connection:
        connection.execute(update(steps).values(issued_at=steps.c.issued_at - seconds))


def test_a_run_has_one_block_per_dimension_and_records_why(site, client, make_study):
    make_study(12, comparisons=30)
    run = Run(client)
    assert run.finish(by_pitch(site, run))["outcome"] == "completed"
    rows = stored(site, kind="compare")
    assert [a.dimension != b.dimension for a, b in pairwise(rows)].count(True) == 1
    assert [row.progress for row in rows] == sorted(row.progress for row in rows)
    for block in (rows[:30], rows[30:]):
        reasons = Counter(row.reason for row in block)
        assert (reasons["easy"], reasons["repeat"]) == (3, 3)
        fresh = [(row.item_a, row.item_b) for row in block if row.reason != "repeat"]
        assert len({frozenset(pair) for pair in fresh}) == 27
        assert all((row.item_b, row.item_a) in fresh for row in block if row.reason == "repeat")
        assert all(row.evoi >= 0 and 0 <= row.probability <= 1 and row.grade for row in block)


def test_the_same_answer_again_gets_the_same_reply_and_another_is_refused(site, client, make_study):
    make_study()
    run = Run(client)
    first = run.step
    second = run.answer({"choice": "a", "response_ms": 900})
    run.answer({"choice": "b"})
    assert run.put({"choice": "a", "response_ms": 5}, first).json() == second
    refused = run.put({"choice": "b"}, first)
    assert (refused.status_code, refused.json()["code"]) == (409, "already_answered")
    assert [(row.grade, row.answer and row.answer["response_ms"]) for row in stored(site)] == [
        (-1, 900),
        (1, None),
        (None, None),
    ]


def test_racing_tabs_store_one_answer(site, client, make_study):
    make_study()
    run = Run(client)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda choice: run.put({"choice": choice}), "abababab"))
    accepted = [reply.json() for reply in replies if reply.status_code == 200]
    assert sorted(reply.status_code for reply in replies) == [200] * 4 + [409] * 4
    assert all(reply == accepted[0] for reply in accepted)
    assert len(stored(site)) == 2


def test_two_servers_in_turn_give_the_same_pairs_as_one(site, client, make_study):
    make_study(10, comparisons=12)
    other = TestClient(create_app(open_site()), base_url="http://localhost")
    heard = []
    for servers in ([client], [client, other]):
        token = client.post("/api/studies/test/participants").json()["token"]
        with site.database.write() as connection:
            connection.execute(update(participants).values(seed=7, arrival=0))
        headers = {"Authorization": f"Bearer {token}"}
        step = client.get("/api/participant/step", headers=headers).json()
        for turn in range(24):
            server = servers[turn % len(servers)]
            assert server.get("/api/participant/step", headers=headers).json() == step
            body = {"choice": "ab"[turn % 3 == 0]}
            step = server.put(f"/api/participant/steps/{step['id']}", json=body, headers=headers).json()
        heard.append([(row.item_a, row.item_b, row.evoi) for row in stored(site, kind="compare")[-24:]])
    assert heard[0] == heard[1]


def test_the_next_pair_was_prefetched_whatever_the_answer(client, make_study):
    make_study(12, comparisons=20, dimensions=["arousal"])
    run = Run(client)
    for turn in range(19):
        known = {*run.step["clips"], *run.step["prefetch"]}
        assert set(run.answer({"choice": "ab"[turn % 2]})["clips"]) <= known


def test_the_server_checks_listening_time(site, client, make_study):
    make_study(listening="full", seconds=5)
    run = Run(client)
    assert run.put({"choice": "a"}).json()["code"] == "too_early"
    age_steps(site, 10)
    assert run.put({"choice": "a"}).status_code == 200


def test_all_pairs_are_asked_once_and_a_small_set_runs_out(site, client, make_study):
    for slug, comparisons in (("full", "all"), ("few", 9)):
        study = make_study(4, slug=slug, comparisons=comparisons, dimensions=["valence"])
        Run(client, slug).finish()
        pairs = [
            frozenset((row.item_a, row.item_b)) for row in stored(site, study_id=study.id, kind="compare")
        ]
        assert len(pairs) == len(set(pairs)) == 6


def test_a_block_stops_when_the_model_is_sure(site, client, make_study):
    make_study(12, comparisons=60, dimensions=["arousal"], stop={"certainty": 0.8, "least": 8})
    run = Run(client)
    run.finish(by_pitch(site, run))
    assert 8 <= len(stored(site, kind="compare")) < 40


def test_sittings_wait_for_their_gap_and_are_recorded(site, client, make_study):
    make_study(comparisons=4, sittings={"comparisons": 4, "gap_hours": 1})
    run = Run(client)
    assert run.finish()["kind"] == "sitting"
    assert run.put({}).json()["code"] == "too_early"
    age_steps(site, 3600)
    assert "reminders" in run.answer({})
    assert run.finish()["kind"] == "finish"
    assert [row.sitting for row in stored(site, kind="compare")] == [1] * 4 + [2] * 4


def test_a_long_gap_resumes_at_the_same_pair_in_a_new_sitting(site, client, make_study):
    make_study()
    run = Run(client)
    before = run.answer({"choice": "a"})
    age_steps(site, 7200)
    assert run.reload() == before | {"reminders": []}
    run.answer({"choice": "a"})
    assert [row.sitting for row in stored(site)] == [1, 2, 2]


def test_a_catch_trial_is_scored_on_the_server_and_has_no_items(site, client, make_study):
    make_study(comparisons=4, dimensions=["arousal"], checks={"catch": 1})
    run, shown = Run(client), []
    run.finish(lambda step: shown.append(step) or "a")
    sounds = [[client.get(url).content for url in step["clips"]] for step in shown]
    [catch] = [row for row in stored(site) if row.reason == "catch"]
    assert (catch.item_a, catch.correct) == (None, catch.content["melody"] == "a")
    assert [step["number"] for step in shown if step["catch"]] == [catch.position]
    assert all(a[:4] == b[:4] == b"fLaC" and a != b for a, b in sounds)


def test_pausing_lets_people_finish_and_closing_does_not(site, client, make_study):
    study = make_study()
    run = Run(client)
    set_state(site, study.id, "paused")
    assert client.post("/api/studies/test/participants").json()["code"] == "paused"
    answered, following = run.step, run.answer({"choice": "a"})
    set_state(site, study.id, "closed")
    assert run.put({"choice": "a"}).json()["code"] == "closed"
    assert run.put({"choice": "a"}, answered).json() == following


def test_bad_answers_name_their_cause(client, make_study):
    make_study()
    run, stranger = Run(client), Run(client)
    assert "choice" in run.put({"choice": "c"}).json()["message"]
    assert "response_ms" in run.put({"choice": "a", "response_ms": -1}).json()["message"]
    assert run.put({"choice": "a"}, stranger.step).status_code == 404
    assert client.get("/api/participant/step", headers={"Authorization": "Bearer x"}).status_code == 401


def test_giving_up_keeps_the_answers(site, client, make_study):
    make_study()
    run = Run(client)
    run.answer({"choice": "a"})
    assert client.post("/api/participant/give-up", headers=run.headers).json()["outcome"] == "device_problem"
    assert run.put({"choice": "a"}).json()["code"] == "ended"
    assert stored(site)[0].answered_at <= time.time()
