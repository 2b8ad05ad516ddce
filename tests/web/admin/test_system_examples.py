"""Each standard test, from its example to a finished run, with nothing but the sound to tell clips apart."""

import shutil

import pytest

from antiphon.jobs.worker import run_pending
from antiphon.studies.collected.dataset import open_dataset
from antiphon.studies.study_file import parse_design
from antiphon.web.admin.design_form import form_for
from tests.browser.records import huggins_answers
from tests.studies.support import Run, without_links, write_systems
from tests.web.admin.support import finished
from tests.web.admin.test_results import page

API = "/api/admin/studies/test"


def answer_to(site, step):
    if step["kind"] == "mushra":
        return {"scores": [100] * len(step["clips"])}
    if step["kind"] == "headphones":
        return {"choices": huggins_answers(site)}
    if step.get("answers") == "graded":
        return {"grade": 2}
    return {"agree": True, "choice": "a", "answers": {"mos": 4}}


@pytest.mark.parametrize("example", ["preference", "cmos", "mos", "mushra", "abx"])
def test_an_example_is_completed_blind(admin, client, site, tmp_path, example):
    admin.post("/api/admin/studies", json={"example": example, "title": "test"})
    folder = write_systems(tmp_path / "audio", 3, 2, seconds=0.5)
    (folder / "sys0").rename(folder / "reference")
    shutil.make_archive(folder, "zip", folder)
    zipped = folder.with_suffix(".zip").read_bytes()
    finished(admin, site, admin.post(f"{API}/upload/audio?name=audio.zip", content=zipped))
    settings = admin.get(f"{API}/design").json()["settings"]
    assert admin.put(f"{API}/design", json={"settings": settings | {"listening": 0}}).is_success
    assert admin.post(f"{API}/open", json={}).is_success
    run_pending(site)

    run, sounds = Run(client), []
    while (step := run.step)["kind"] != "finish":
        if step["kind"] in ("compare", "rating", "mushra", "abx"):
            urls = [*step.get("clips", []), *filter(None, map(step.get, ("clip", "reference")))]
            sounds += [client.get(url).content for url in urls]
            shown = without_links(site, step)
            assert not any(name in shown for name in ("sys1", "sys2", "src0", "src1", "anchor35"))
        run.answer(answer_to(site, step))
    assert step["outcome"] == "completed"
    assert len(set(sounds)) == len(sounds) > 5 and len(set(map(len, sounds))) == 1
    assert len(open_dataset("test").judgements) >= 4
    assert admin.get("/admin/studies/test/ranking").is_success


def test_pages_spell_the_standard_tests_and_say_what_they_count(admin, client, site, make_systems):
    steps = [{"mushra": {"count": 1}}, {"abx": {"count": 2, "feedback": True}}]
    make_systems(2, 2, seconds=0.2, reference="sys0", steps=steps)
    run, _ = Run(client), Run(client)
    while run.step["kind"] != "finish":
        run.answer(answer_to(site, run.step) if run.step["clips"] else {})
    live = page(admin, "participants")
    assert "<span>MUSHRA</span>" in live and ">ABX</td>" in live and "Mushra" not in live
    assert "<dd>MUSHRA, 0% through" in page(admin, "participants/2")
    assert "<dd>4 trials</dd>" in page(admin, "participants/1")
    assert "counting a MUSHRA page once" in live
    assert "counting each rating or choice, training too" in admin.get("/admin/studies/test").text


def test_coverage_counts_no_pairs_that_can_never_meet(admin, client, site, make_systems):
    make_systems(3, 4, seconds=0.2, steps=["compare"], comparisons=4)
    Run(client).finish()
    live = page(admin, "participants")
    assert "How well answers were predicted" in live and "Pairs asked" not in live


@pytest.mark.parametrize(("chosen", "kept"), [("random", []), ("voi", ["voi"])])
def test_the_builder_offers_one_adaptive_selection_among_systems(chosen, kept):
    design = parse_design({"slug": "test", "systems": "details", "selection": chosen})
    assert form_for(design)["schema"]["properties"]["selection"]["form"]["among"] == ["evoi", "random", *kept]
