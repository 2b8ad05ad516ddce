"""A study shows only the tabs that it uses."""

import re

import pytest

from antiphon.formats.tables import Upload
from antiphon.studies.authoring.lifecycle import open_study, save_draft
from antiphon.studies.collected.importing import import_answers
from antiphon.studies.study_file import parse_design

OF_PAIRS = ["Plan", "Models", "Space", "Analysis"]
TRACK = {"track": {"length": "whole", "warm_up": 0}}


def optional_tabs(admin):
    page = admin.get("/admin/studies/test").text
    return [name for name in re.findall(r">(\w+)</a></li>", page) if name in (*OF_PAIRS, "Tracking")]


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({}, OF_PAIRS),
        ({"features": "audio"}, [*OF_PAIRS, "Tracking"]),
        ({"steps": [TRACK]}, ["Tracking"]),
        ({"steps": ["questionnaire"], "features": "audio"}, []),
    ],
)
def test_tabs_follow_the_draft(site, admin, make_study, settings, shown):
    study = make_study(2, open=False)
    save_draft(site, study.id, parse_design(study.draft | settings))
    assert optional_tabs(admin) == shown
    assert ("Simulate</button>" in admin.get("/admin/studies/test/plan").text) == ("Plan" in shown)


def test_earlier_versions_and_imported_answers_keep_their_tabs(site, admin, make_study):
    study = make_study(2, steps=[TRACK])
    save_draft(site, study.id, parse_design(study.draft | {"steps": ["questionnaire"]}))
    open_study(site, study.id)
    assert optional_tabs(admin) == ["Tracking"]
    import_answers(site, study, Upload("lab.csv", b"winner,loser\ntone00,tone01\n"), dimension="arousal")
    assert optional_tabs(admin) == [*OF_PAIRS, "Tracking"]
