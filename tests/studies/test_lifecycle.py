import numpy as np
import pytest
import soundfile
from sqlalchemy import select

from antiphon.errors import ConflictError
from antiphon.storage.tables import steps, studies, versions
from antiphon.studies.authoring.lifecycle import delete_study, open_study, save_draft
from antiphon.studies.authoring.opening import approve
from antiphon.studies.collected.dataset import open_dataset, study_dataset
from antiphon.studies.lookup import find_study
from antiphon.studies.study_file import parse_design
from antiphon.studies.versions import newest_version
from tests.studies.support import Run

pytestmark = pytest.mark.both_databases


def study_file(music, extra=""):
    path = music.parent / "study.yaml"
    path.write_text(f"slug: emotion\naudio: music/\nexcerpt: {{seconds: 1}}\n{extra}")
    return path


def test_create_opens_a_study_with_features_of_what_is_heard(site, music, antiphon):
    result = antiphon("study", "create", study_file(music), "--open")
    assert result.code == 0, result.err
    assert "/s/emotion" in result.out
    dataset = study_dataset(site, find_study(site, "emotion"))
    assert dataset.features.shape[0] == 6
    assert "fluctuation" in dataset.feature_groups("valence")
    assert len(set(dataset.feature_groups("arousal"))) == 18
    assert "already a study" in antiphon("study", "create", study_file(music)).err


def test_a_study_brings_its_own_features_and_starts(site, music, antiphon):
    (music.parent / "items.csv").write_text("item;x\n" + "".join(f"tone{n:02}.wav;{n},5\n" for n in range(6)))
    (music.parent / "details.csv").write_text("file,start,artist\ntone01.wav,0.25,Someone\n")
    assert (
        antiphon("study", "create", study_file(music, "features: items.csv\ndetails: details.csv")).code == 0
    )
    study = find_study(site, "emotion")
    assert study_dataset(site, study).features["x"].tolist() == [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]
    assert newest_version(site, study).excerpts[1].start == pytest.approx(0.25, abs=1e-3)
    site.store.delete(key := newest_version(site, study).features_key)
    assert open_dataset("emotion").features["x"].tolist() == [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]
    assert site.store.is_intact(key)


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda music: (music / "broken.mp3").write_bytes(b"not audio" * 99), "broken.mp3"),
        (lambda music: soundfile.write(music / "hush.wav", np.zeros(44100), 44100), "hush.wav"),
        (lambda music: soundfile.write(music / "tone00.flac", np.ones(44100) / 2, 44100), "tone00.flac"),
        (lambda music: [file.unlink() for file in sorted(music.iterdir())[1:]], "at least two"),
    ],
)
def test_bad_audio_is_named_and_leaves_nothing(site, music, antiphon, spoil, named):
    spoil(music)
    result = antiphon("study", "create", study_file(music))
    assert result.code == 1
    assert named in result.err
    with site.database.read() as connection:
        assert connection.execute(select(studies)).all() == []
    assert site.store.keys() == []


def test_a_change_is_a_new_version_and_those_under_way_keep_theirs(site, client, make_study):
    study = make_study(dimensions=["arousal"])
    early = Run(client)
    first = open_study(site, study.id)
    save_draft(site, study.id, parse_design(study.draft | {"comparisons": 2}))
    assert Run(client).step["most"] == 5
    second = open_study(site, study.id)
    Run(client).finish()
    early.finish()
    assert first.fingerprint != second.fingerprint
    assert first.excerpts == second.excerpts
    with site.database.read() as connection:
        answered = select(versions.c.number).join(steps, steps.c.version_id == versions.c.id)
        numbers = connection.execute(answered.where(steps.c.answer.is_not(None))).scalars()
        assert sorted(numbers) == [1] * 5 + [2] * 2


def test_deleting_a_study_keeps_the_files_that_another_uses(site, client, make_study):
    kept, doomed = make_study(3, slug="kept"), make_study(4)
    Run(client).finish()
    delete_study(site, doomed.id)
    excerpts = newest_version(site, kept).excerpts
    assert site.store.keys() == sorted(key for each in excerpts for key in (each.clip, each.original))


def test_default_checks_make_room_for_those_given(client, make_study):
    make_study(comparisons=10, checks={"catch": 4})
    assert Run(client).step["most"] == 10


def test_answers_to_another_cut_of_an_excerpt_are_noted(site, client, make_study):
    study = make_study(3, seconds=2, excerpt={"seconds": 1})
    Run(client).finish()
    save_draft(
        site, study.id, parse_design(study.draft | {"excerpt": {"seconds": 1, "starts": {"tone01": 0}}})
    )
    open_study(site, study.id)
    [note] = study_dataset(site, find_study(site, "test")).notes
    assert "tone01" in note
    assert "tone00" not in note


def test_deleting_a_study_deletes_all_that_was_made_of_its_audio(site, make_study):
    def cached():
        return sorted(path for path in site.settings.cache.rglob("*") if path.is_file())

    make_study(2, slug="kept", seconds=1.5, delivery="compressed", features="audio")
    before = cached()
    study = make_study(2, delivery="compressed", features="audio")
    assert len(cached()) == 2 * len(before) == 8
    delete_study(site, study.id)
    assert cached() == before


def test_a_draft_edited_since_it_was_approved_does_not_open(site, make_study):
    study = make_study(2, open=False)
    approval = approve(site, study)
    save_draft(site, study.id, parse_design(study.draft | {"comparisons": 2}))
    with pytest.raises(ConflictError, match="changed"):
        open_study(site, study.id, approval=approval)
    assert find_study(site, "test").state == "draft"


@pytest.mark.parametrize("by_editing", [False, True])
def test_deleting_a_study_spares_one_being_made_from_the_same_music(
    site, make_study, monkeypatch, by_editing
):
    doomed = make_study(2, slug="doomed")
    draft = make_study(2, open=False, loudness=-30) if by_editing else None
    store_row = site.database.write

    def delete_first():
        monkeypatch.setattr(site.database, "write", store_row)
        delete_study(site, doomed.id)
        return store_row()

    if draft:
        save_draft(site, draft.id, parse_design(draft.draft | {"loudness": -23}))
    monkeypatch.setattr(site.database, "write", delete_first)
    version = open_study(site, (draft or make_study(2, open=False)).id)
    assert all(site.store.has(key) for each in version.excerpts for key in (each.clip, each.original))
