"""Systems by sources, on the Audio page."""

import pytest

from antiphon.studies.authoring.library import library_files
from antiphon.studies.collected.dataset import open_dataset
from antiphon.studies.lookup import find_study
from antiphon.studies.study_file import parse_design
from antiphon.web.admin.design_form import form_for
from tests.studies.support import Run, write_systems
from tests.web.admin.support import finished

API, PAGE = "/api/admin/studies/test", "/admin/studies/test/audio"


@pytest.fixture
def upload(admin, site, tmp_path):
    """upload(path, noisiness) sends one file as a dropped folder does, and returns what became of it."""
    sounds = write_systems(tmp_path / "sounds", 4, 1, seconds=3)

    def send(path, number=0):
        folder, _, name = path.rpartition("/")
        content = (sounds / f"sys{number}/src0.wav").read_bytes()
        reply = admin.post(f"{API}/upload/audio", params={"name": name, "folder": folder}, content=content)
        return finished(admin, site, reply)["result"]["files"][0]["outcome"]

    return send


@pytest.fixture
def draft(admin):
    assert admin.post("/api/admin/studies", json={"example": "online", "title": "test"}).is_success


def test_folders_in_a_study_of_music_are_offered_as_systems(admin, site, draft, upload):
    for number, path in enumerate(["s1/ref.wav", "s1/opus.wav", "s2/ref.wav", "s2/opus.wav"]):
        upload(path, number)
    page = admin.get(PAGE).text
    assert "look like 2 systems × 2 sources" in page and "Reference: ref." in page
    assert admin.put(f"{API}/systems", json={"systems": "{source}/{system}", "reference": "ref"}).is_success
    design = parse_design(find_study(site, "test").draft)
    assert (design.dimension_names, design.features, design.excerpt.seconds) == (["quality"], "none", 30)
    page = admin.get(PAGE).text
    assert "Every system has every source" in page
    assert "/test/space" not in page and "/test/models" not in page
    assert "look like" not in page and "badge warn" not in page


def test_two_levels_of_folders_are_offered_their_pattern(admin, draft, upload):
    admin.put(f"{API}/systems", json={"systems": "{system}/{source}"})
    for number, path in enumerate(["gt/x/bass", "gt/y/bass", "a/x/bass", "a/y/bass"]):
        upload(f"sep/{path}.wav", number)
    page = admin.get(PAGE).text
    assert "Systems: a, gt. Sources: x/bass, y/bass." in page and "Every system has" not in page
    upload("notes.wav")
    admin.put(f"{API}/systems", json={"systems": "{system}/{source}/{source}"})
    assert "does not fit notes.wav" in admin.get(PAGE).text


def test_a_file_too_many_is_named_and_the_grid_is_not_turned_round(admin, draft, upload):
    admin.put(f"{API}/systems", json={"systems": "{system}/{source}"})
    for path in ("a/1", "a/2", "b/1", "b/2", "b/3"):
        upload(f"{path}.wav")
    page = admin.get(PAGE).text
    assert "No other system has the source of b/3.wav" in page and "look like" not in page


def test_music_gets_no_offer(admin, draft, upload):
    for number, path in enumerate(["bach/air_1.wav", "bach/gigue_2.wav", "satie/gnossienne_3.wav"]):
        upload(path, number)
    assert "systems" not in admin.get(PAGE).text


def test_identical_versions_stay_apart_and_gaps_show(admin, draft, upload):
    admin.put(f"{API}/systems", json={"systems": "{system}/{source}"})
    assert {upload(f"out/{path}.wav") for path in ("a/1", "b/1", "c/1", "a/2", "b/2")} == {"added"}
    assert upload("renamed/a/1.wav") == "present"
    assert "c lacks 2" in admin.get(PAGE).text
    upload("notes.wav")
    assert "does not fit notes.wav" in admin.get(PAGE).text
    assert "does not fit notes.wav" in admin.post(f"{API}/open", json={}).text


def test_identical_versions_that_came_before_the_pattern_are_not_lost(admin, site, draft, upload):
    sent = [
        upload(*each) for each in (("ref/1.wav", 0), ("ref/2.wav", 1), ("new/1.wav", 0), ("new/2.wav", 2))
    ]
    assert sent == ["added", "added", "present", "added"] and upload("new/1.wav") == "present"
    assert "look like 2 systems × 2 sources" in admin.get(PAGE).text
    admin.put(f"{API}/systems", json={"systems": "{system}/{source}"})
    assert "Every system has every source" in admin.get(PAGE).text
    files = library_files(site, find_study(site, "test").id)
    assert files["new/1"].sha256 == files["1"].sha256 and len(files) == 4
    admin.delete(f"{API}/audio/{files['new/1'].id}")
    for systems in (None, "{system}/{source}"):
        admin.put(f"{API}/systems", json={"systems": systems})
    assert "new lacks 1" in admin.get(PAGE).text


def test_versions_share_their_start_and_their_details(admin, site, make_systems):
    study = make_systems(2, 2, seconds=2, open=False)
    admin.put(f"{API}/audio/{library_files(site, study.id)['sys1/src0'].id}/start", json={"start": 0.5})
    admin.post(f"{API}/upload/details?name=texts.csv", content="source,text\nsrc0,Hello\nsrc1,Goodbye\n")
    assert [
        (each.start_s, each.details["text"]) for _, each in sorted(library_files(site, study.id).items())
    ] == [
        (0.5, "Hello"),
        (None, "Goodbye"),
    ] * 2


def test_a_dropped_folder_joins_a_running_study(admin, client, site, make_systems, upload):
    make_systems(2, 1)
    Run(client).finish()
    answers = len(open_dataset("test").judgements)
    upload("late/src0.wav")
    finished(admin, site, admin.post(f"{API}/open", json={}))
    Run(client).finish()
    dataset = open_dataset("test")
    assert len(dataset.judgements) > answers > 0 and "late/src0" in dataset.judgements.frame().to_numpy()
    page = admin.get("/admin/studies/test/analysis").text
    assert "imports/upload" in page and "first look" not in page


def test_the_builder_puts_systems_first_and_unused_pairs_last(make_systems):
    sections = form_for(parse_design(make_systems(2, 1, open=False, steps=["abx"]).draft))["sections"]
    assert (sections[1]["title"], sections[-1]["title"]) == ("Systems", "Pairs")
    assert {"checks", "selection"} < set(sections[-1]["keys"])
    assert not any("tests" in each["keys"] for each in sections)
    assert sum("listening" in each["keys"] and not each.get("folded") for each in sections) == 1


def test_other_audio_cannot_take_the_place_of_what_was_heard(admin, client, site, make_systems, upload):
    study = make_systems(2, 1)
    Run(client).finish()
    assert upload("retrained/sys1/src0.wav", 3) == "added"
    admin.delete(f"{API}/audio/{library_files(site, study.id)['sys1/src0'].id}")
    assert "heard other audio" in admin.post(f"{API}/open", json={}).text
