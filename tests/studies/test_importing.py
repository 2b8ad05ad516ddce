# ruff: noqa: F811
import pandas as pd
import pytest
from sqlalchemy import func, select

from antiphon.errors import AntiphonError
from antiphon.formats.tables import Upload
from antiphon.jobs.worker import run_pending
from antiphon.judgements.facets import Cohort
from antiphon.storage.tables import judgements, panel_fits, participants
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.collected.importing import import_answers, list_imports, remove_import
from antiphon.studies.collected.roster import find_participant
from antiphon.studies.running.erasure import erase
from tests.studies.results_support import answered, as_text, awkward_study, exported  # noqa: F401

HEADER = "participant,dimension,item_a,item_b,chosen\n"


def file(text):
    return Upload("lab.csv", text.encode())


def count(site, table):
    with site.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_an_export_imports_into_another_study_unchanged(site, answered, tmp_path):
    other = awkward_study(site, tmp_path / "other", slug="other")
    added = import_answers(site, other, Upload("all.xlsx", exported(site, answered.study, "xlsx")))
    ours, theirs = (study_dataset(site, study).comparisons for study in (answered.study, other))
    pd.testing.assert_frame_equal(ours, theirs)
    assert (added.participants, added.comparisons) == (4, len(ours))
    again = as_text(exported(site, other))
    assert set(again["answered_at_utc"]) == set(again["seed"]) == {""}, "nothing is made up"
    with pytest.raises(AntiphonError, match="simulated listeners"):
        import_answers(
            site, other, Upload("a.csv", exported(site, answered.study, cohort=Cohort(simulated=True)))
        )


@pytest.mark.both_databases
def test_an_import_feeds_the_panel_and_can_be_undone(site, make_study):
    study = make_study()
    saved = "Lab session\n\nSubject;Winner;Loser\n007;Tone03.wav;tone01.wav\n7;tone00.wav;tone01.wav\n"
    import_answers(site, study, file(saved), dimension="valence")
    import_answers(site, study, file(f"{HEADER}007,Arousal,tone01,tone02,B\n"), prefix="b-")
    rows = as_text(exported(site, study))[["participant", "dimension", "chosen", "side", "reason"]]
    assert rows.to_numpy().tolist() == [
        ["007", "valence", "tone03", "", "imported"],
        ["7", "valence", "tone00", "", "imported"],
        ["b-007", "arousal", "tone02", "b", "imported"],
    ]
    dataset = study_dataset(site, study)
    assert (dataset.design.imported, dataset.judgements.sides_known.all()) == (3, False)
    run_pending(site)
    assert count(site, panel_fits) == 2
    first, second = list_imports(site, study.id)
    assert (first.file, first.participants, second.comparisons) == ("lab.csv", 2, 1)
    assert remove_import(site, study.id, first.batch) == 2
    assert (count(site, participants), count(site, judgements), count(site, panel_fits)) == (1, 1, 1)
    erase(site, find_participant(site, study.id, "b-007").id)
    assert study_dataset(site, study).comparisons.empty


def test_a_file_that_does_not_fit_adds_nothing(site, make_study):
    study = make_study()
    good = "ann,arousal,tone00,tone01,tone00\n"
    import_answers(site, study, file(HEADER + good))
    other = HEADER + good.replace("ann", "bo")
    for text, options, cause in (
        (other + good.replace("ann", "ANN"), {}, "already has participants named 'ANN'"),
        (other + "bo,arousal,tone00,harp,harp\n", {}, "excerpts that the study lacks: 'harp'"),
        (other + "bo,arousal,tone00,tone00.wav,tone00\n", {}, "'tone00.wav'"),
        (other.replace("arousal", "warmth"), {}, "'warmth'.*Choose the dimension"),
        (other + good.replace("arousal", "valence"), {"dimension": "arousal"}, "several dimensions"),
        (other, {"dimension": "warmth"}, "dimensions that the study lacks"),
    ):
        with pytest.raises(AntiphonError, match=cause):
            import_answers(site, study, file(text), **options)
    assert (count(site, participants), count(site, judgements)) == (1, 1)
