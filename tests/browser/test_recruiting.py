"""From a recruiter's link back to the recruiter, whose address is caught."""

import json
import re

import pytest
from playwright.sync_api import expect

from antiphon.formats.yaml_text import parse_yaml
from antiphon.resources import EXAMPLES
from antiphon.studies.authoring.lifecycle import set_state
from antiphon.studies.design.recruiters import LIKE_A_PREVIEW
from antiphon.studies.status import study_status
from tests.browser.chromium import PHONE, assert_accessible, assert_fits, catch_redirects
from tests.browser.records import huggins_answers, let_time_pass, people
from tests.browser.taking_part import at, begin, complete, confirm, go_on, part, press
from tests.manual import CHECKOUT, blocks
from tests.studies.support import Run
from tests.studies.test_examples import answer_to

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
SONA = "https://school.sona-systems.com/"
SHORT = {"seconds": 0.5, "dimensions": ["arousal"], "comparisons": 2}


def shipped(name):
    if name == "online.yaml":  # with the # signs removed, as it says
        text = (EXAMPLES / name).read_text("utf-8")
        return parse_yaml(re.sub(r"^# (?=recruiter:|places:|  )", "", text, flags=re.M), name)
    return next(
        parse_yaml(block.text, name)
        for block in blocks(CHECKOUT / "docs/running.md")
        if f"name: {name}" in block.text
    )


@pytest.mark.parametrize("example", ["online.yaml", "prolific", "sona"])
def test_every_outcome_of_an_example_reaches_its_own_exit(
    site, server, client, new_page, make_study, example
):
    settings = shipped(example)
    study = make_study(4, **settings | {"slug": "test", "excerpt": 0.5, "listening": 0}, seconds=0.5)
    status = study_status(site, study)
    assert status.warnings == []
    codes = {
        name: given if isinstance(given, str) else given["code"]
        for name, given in settings["recruiter"]["exits"].items()
    }
    page = new_page(**PHONE)
    page.clock.install()
    caught = catch_redirects(page, "school.sona-systems.com" if example == "sona" else "app.prolific.com")
    expected = []

    def link(who):
        return server + re.sub(r"\{\{%\w+%\}\}|%SURVEY_CODE%", str(who), status.path)

    def arrive(who, until):
        """The steps before this one are answered by HTTP."""
        begin(page, link(who))
        stored = page.evaluate("({ ...localStorage })")
        token = json.loads(stored[f"antiphon /s/test {who} token"])
        run = Run(client, token=token)
        while not until(run.step):
            run.answer(answer_to(site, run.step))
        page.reload()
        return run

    def leaves(outcome):
        expect(part(page, "code")).to_have_value(codes[outcome])
        assert_fits(page)
        if example != "sona":
            expected.append(PROLIFIC + codes[outcome])
        elif outcome == "completed":
            expected.append(f"{SONA}webstudy_credit.aspx?experiment_id=123&credit_token=abc&survey_code=15")
        else:
            expected.append(f"{SONA}?outcome={codes[outcome]}")
        if outcome == "turned_away":
            assert_accessible(page)
            part(page, "return").click()
        else:
            expect(part(page, "redirecting")).to_be_visible()
            page.clock.fast_forward(6000)
        page.wait_for_url(lambda url: url == expected[-1])

    begin(page, link(11))
    press(page, part(page, "decline"))
    leaves("no_consent")

    run = arrive(12, lambda step: step["kind"] == "headphones")
    run.answer({"choices": [right % 3 + 1 for right in huggins_answers(site)]})
    page.reload()
    at(page, "headphones")
    go_on(page)
    for right in huggins_answers(site):
        press(page, page.get_by_role("button", name=str(right % 3 + 1), exact=True))
    leaves("failed_check")

    begin(page, link(13))
    confirm(page, "Sound problem?", "I cannot go on")
    leaves("device_problem")

    arrive(14, lambda step: step["kind"] == "compare" and step["number"] == 2)
    confirm(page, "Your data", "Withdraw and erase my answers")
    leaves("withdrawn")

    if example == "online.yaml":
        arrive(15, lambda step: step["kind"] == "debrief")
    else:
        arrive(
            15,
            lambda step: (
                step["kind"] == "compare" and (step["block"], step["number"]) == (2, step["most"] - 1)
            ),
        )
    at(page, "debrief" if example == "online.yaml" else "compare")
    complete(page)
    leaves("completed")

    set_state(site, study.id, "paused")
    page.goto(link(16))
    leaves("turned_away")
    assert [each.outcome for each in people(site)] == [
        "no_consent",
        "failed_check",
        "device_problem",
        "withdrawn",
        "completed",
    ]
    assert caught == expected and len(set(caught)) == 6


def test_a_sitting_is_handed_in_and_the_next_wave_resumes(site, server, page, make_study):
    exits = {"sittings": ["WAVE1"], "completed": "WAVE2", "turned_away": "CLOSED"}
    study = make_study(**SHORT, sittings={"comparisons": 1}, recruiter={"name": "prolific", "exits": exits})
    caught = catch_redirects(page, "app.prolific.com")
    begin(page, f"{server}/s/test?PROLIFIC_PID=abc&STUDY_ID=one")
    complete(page, until="sitting")
    expect(part(page, "continue")).to_be_hidden()
    assert_accessible(page)
    part(page, "return").click()
    page.wait_for_url(PROLIFIC + "WAVE1")

    let_time_pass(site, 3600)
    page.goto(f"{server}/s/test?PROLIFIC_PID=abc&STUDY_ID=two")
    at(page, "sitting")
    expect(part(page, "return")).to_be_hidden()
    part(page, "recall").click()
    expect(part(page, "code")).to_be_visible()
    go_on(page)
    set_state(site, study.id, "closed")
    page.reload()
    expect(part(page, "code")).to_have_value("CLOSED")
    set_state(site, study.id, "open")
    page.reload()
    at(page, "compare")
    complete(page)
    part(page, "return").click()
    page.wait_for_url(PROLIFIC + "WAVE2")
    assert len(caught) == 2 and len(people(site)) == 1


def test_prolifics_preview_resumes_reaches_its_exit_and_can_be_taken_again(site, server, page, make_study):
    make_study(**SHORT, recruiter={"name": "prolific", "exits": {"completed": "DONE"}})
    catch_redirects(page, "app.prolific.com")
    for session in ("0k3v9x2m7q1z", "0p8d4w6b2n5r"):
        begin(page, link := f"{server}/s/test?PROLIFIC_PID={'5e' * 12}&SESSION_ID={session}")
        page.goto("about:blank")
        page.goto(link)
        at(page, "compare")
        complete(page)
        part(page, "return").click()
        page.wait_for_url(PROLIFIC + "DONE")
    assert [each.exclusion for each in people(site)] == [LIKE_A_PREVIEW] * 2
