"""Places, links, exits and pay, with and without a recruiter."""

import csv
import io

import pytest
from sqlalchemy import update

import antiphon as package
from antiphon.storage.tables import participants
from antiphon.studies.authoring.recruiting import exit_warnings
from antiphon.studies.design.recruiters import Recruiter
from antiphon.studies.running.erasure import exclude, restore
from antiphon.studies.study_file import parse_design
from antiphon.studies.versions import last_heard
from tests.studies.support import Run, judged

SUBMISSIONS = "https://app.prolific.com/submissions"
CREDIT = "https://uni.sona-systems.com/webstudy_credit.aspx?experiment_id=1&survey_code={id}"
SHORT = {"dimensions": ["arousal"], "comparisons": 3}


def prolific(**exits):
    return {"name": "prolific", "exits": {"completed": "DONE"} | exits}


def link(who, session="5f" * 12):
    return {"PROLIFIC_PID": who, "STUDY_ID": "study1", "SESSION_ID": session}


def refusal(client, **params):
    return client.post("/api/studies/test/participants", json={"params": params}).json().get("code")


def idle(site, hours):
    with site.database.write() as connection:
        connection.execute(update(participants).values(seen_at=participants.c.seen_at - hours * 3600))


@pytest.mark.both_databases
@pytest.mark.parametrize(("answers", "hours"), [(0, 0.25), (1, 2), (2, 20 + 7 * 24)])
def test_a_place_is_held_only_while_its_holder_may_come_back(site, client, make_study, answers, hours):
    make_study(**SHORT, places=1, steps=["consent", "compare"], sittings={"comparisons": 1, "gap_hours": 20})
    run = Run(client)
    for _ in range(answers):
        run.answer({"agree": True, "choice": "a"})
    idle(site, hours - 0.05)
    assert refusal(client) == "full"
    idle(site, 0.1)
    assert refusal(client) is None


def test_prolifics_replacement_gets_in_and_the_turned_away_get_their_code(site, client, make_study):
    def way_out(who):
        return client.post("/api/studies/test/turned-away", json={"params": link(who)}).json()["code"]

    make_study(**SHORT, places=1, recruiter=prolific(turned_away="FULL"))
    Run(client, params=link("leaver")).answer({"choice": "a"})
    assert way_out("early") is None
    Run(client, params=link("replacement")).finish()
    assert (refusal(client, **link("late")), way_out("late")) == ("full", "FULL")
    exclude(site, 2, "Rejected on Prolific")
    assert refusal(client, **link("late")) is None


def test_each_sitting_has_its_exit_and_the_payment_list_has_them_with_the_links_parameters(
    client, make_study, antiphon
):
    make_study(**SHORT, sittings={"comparisons": 1}, recruiter=prolific(sittings=["WAVE1", "WAVE2"]))
    assert (package.study_status("test")["sittings"], package.study_status("test")["warnings"]) == (3, [])
    Run(client, params=link("leaver")).finish()
    run, codes = Run(client, params=link("stayer")), []
    while (step := run.finish())["kind"] == "sitting":
        codes.append((step["code"], step["url"]))
        run.answer({})
    assert codes == [(code, f"{SUBMISSIONS}/complete?cc={code}") for code in ("WAVE1", "WAVE2")]
    rows = csv.DictReader(io.StringIO(antiphon("export", "test", "--format", "payment").out.lstrip("\ufeff")))
    columns = ("recruiter_id", "completion_code", "sittings_done", "sitting_codes", "link_STUDY_ID")
    assert [[row[name] for name in columns] for row in rows] == [
        ["leaver", "", "1", "WAVE1", "study1"],
        ["stayer", "DONE", "3", "WAVE1;WAVE2", "study1"],
    ]
    assert "study1" not in antiphon("export", "test", "--format", "json").out


def test_prolific_with_sittings_does_not_open_without_their_codes(make_study):
    make_study(open=False, sittings={"comparisons": 1}, recruiter=prolific())
    with pytest.raises(package.AntiphonError, match="time out unpaid"):
        package.open_study("test")


def test_the_link_has_prolifics_own_placeholders_whatever_the_parameters_are_called(admin, make_study):
    make_study(recruiter=prolific() | {"id_parameter": "pid", "parameters": ["study", "batch"]})
    query = "pid={{%PROLIFIC_PID%}}&study={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    assert package.study_status("test")["path"] == f"/s/test?{query}"
    assert query.replace("&", "&amp;") in admin.get("/admin/studies/test").text


@pytest.mark.both_databases
def test_a_run_like_prolifics_preview_is_excluded_but_neither_lost_nor_unpaid(site, client, make_study):
    def totals():
        status = package.study_status("test")
        return [status[key] for key in ("started", "completed", "unfinished", "comparisons")]

    study = make_study(**SHORT, places=1, recruiter=prolific())
    for session in ("0k3v9x2m7q1z", "0p8d4w6b2n5r"):
        assert Run(client, params=link("5e" * 12, session)).finish()["code"] == "DONE"
    assert refusal(client, **link("5e" * 12, session)) == "already_enrolled"
    assert len(judged(site, study)) == 0 and last_heard(site, study.id) is None
    assert "preview: 2 runs" in package.study_status("test")["warnings"][0]
    assert totals() == [0, 0, 0, 0]
    assert Run(client, params=link("5e" * 12, session="0" + "a" * 23)).finish()["code"] == "DONE"
    restore(site, 1)
    assert len(judged(site, study)) == 6 and totals() == [2, 2, 0, 6]
    assert "preview: 1 run." in package.study_status("test")["warnings"][0]


def test_withdrawing_after_the_end_neither_forfeits_an_exit_nor_earns_another(client, make_study):
    exits = prolific(withdrawn="LEFT", no_consent="NO")
    make_study(**SHORT, steps=["consent", "compare"], recruiter=exits)
    midway, done, declined = (Run(client, params=link(who)) for who in "abc")
    for run in (midway, done, declined):
        run.answer({"agree": run is not declined})
    done.finish()
    for run, code in ((midway, "LEFT"), (done, "DONE"), (declined, "NO")):
        for _ in range(2):
            last = client.delete("/api/participant", headers=run.headers).json()
            assert (last["outcome"], last["code"], run.reload()["code"]) == ("withdrawn", code, code)


@pytest.mark.parametrize(
    ("recruiter", "home"),
    [
        (prolific(), SUBMISSIONS),
        ({"name": "sona", "exits": {"completed": CREDIT}}, "https://uni.sona-systems.com/"),
    ],
)
def test_an_outcome_without_an_exit_leads_back_and_pays_nothing(recruiter, home):
    for leaving in ("no_consent", "failed_check", "device_problem", "withdrawn", "turned_away"):
        assert Recruiter.model_validate(recruiter).exit_for(leaving, "123", {}) == (None, home, True)


@pytest.mark.parametrize(
    ("settings", "reported"),
    [
        ({"recruiter": prolific(failed_check="X"), "steps": ["headphones", "compare"]}, "“failed_check”"),
        ({"recruiter": prolific(no_consent="X"), "steps": ["compare"]}, "no consent step"),
        ({"recruiter": prolific(sittings="X")}, "has 1 sitting"),
        ({"recruiter": prolific(no_consent="DONE")}, "declines consent gets the same exit"),
        ({"recruiter": "prolific"}, "who has completed"),
        ({"recruiter": {"exits": {"completed": "DONE"}}}, "no code or way back"),
    ],
)
def test_what_is_amiss_with_exits_is_reported(settings, reported):
    [warning] = exit_warnings(parse_design({"slug": "x"} | settings), sittings=1)
    assert reported in warning


def test_an_exit_that_cannot_be_reached_is_reported_by_the_command_and_on_the_pages(admin, music, antiphon):
    text = f"slug: test\naudio: music\nfeatures: none\nrecruiter: {prolific(failed_check='B')}"
    (path := music.parent / "study.yaml").write_text(text)
    assert "Nobody can reach" in antiphon("study", "create", path).err
    assert all("Nobody can reach" in admin.get(f"/admin/studies/test{page}").text for page in ("", "/design"))
