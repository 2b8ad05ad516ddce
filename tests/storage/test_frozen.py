"""What release 0.1 stored must always open: its home folder, a backup of it, and its study file.

The samples hold a study of three tones with one finished run, a panel fit, and one run under way.
"""

import zipfile
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from antiphon.storage.site import open_site
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.lookup import find_study
from antiphon.studies.study_file import read_study_file
from tests.studies.support import Run, app_for

FROZEN = Path(__file__).parents[1] / "frozen"
ENROLMENT_KEY = "the run that is under way"


@pytest.mark.parametrize("stored_as", ["home", "backup"])
def test_a_site_of_format_1_opens_whole_and_its_runs_go_on(stored_as, home, antiphon):
    if stored_as == "home":
        with zipfile.ZipFile(FROZEN / "home-1.zip") as archive:
            archive.extractall(home)
    else:
        assert antiphon("restore", FROZEN / "backup-1.zip").code == 0
    site = open_site()
    dataset = study_dataset(site, find_study(site, "frozen"))
    assert dataset.comparisons.groupby("participant").size().sort_values().tolist() == [1, 3]
    assert (dataset.comparisons["chosen"] == dataset.comparisons["item_a"]).all()
    assert dataset.features.shape[0] == 3
    run = Run(TestClient(app_for(site), base_url="http://localhost"), "frozen", enrolment_key=ENROLMENT_KEY)
    assert run.step["number"] == 2
    assert run.client.get(run.step["clips"][0]).content[:4] == b"fLaC"
    assert run.finish()["outcome"] == "completed"


def test_a_study_file_of_format_1_with_every_key_opens():
    design = read_study_file((FROZEN / "study-1.yaml").read_bytes(), "study-1.yaml")
    assert design.recruiter.exits.completed.code == "007"
    assert len({step.name() for step in design.steps}) == 14
