import pytest

from antiphon.resources import EXAMPLES
from antiphon.storage.audit import read_log
from antiphon.studies.authoring.starting import examples, free_slug
from antiphon.studies.design.schema import Design
from antiphon.studies.lookup import find_study
from antiphon.studies.study_file import as_given, parse_design, read_study_file
from antiphon.web.admin.design_form import form_for
from tests.studies.support import Run, judged
from tests.web.admin.support import account, finished, signed_in_client

API = "/api/admin/studies/test"
AWKWARD = """
slug: 007
title: "no: <b>1:30</b>"
audio: music/
excerpt: {seconds: 10, start: {"007": "1:30", "no": 2}}
dimensions: [valence, {name: "1e3", question: "Yes?  \\n", features: []}]
recruiter: {name: prolific, exits: {completed: "0123"}}
words: {study.title: "~"}
steps:
  - questionnaire: {questions: [age, {name: q, text: "null", options: [yes, no, 007]}]}
  - compare
"""


def import_new(admin, text):
    return admin.post("/api/admin/upload/study-file?name=study.yaml", content=text)


def settings_of(admin):
    return admin.get(f"{API}/design").json()["settings"]


def edit(admin, **changes):
    return admin.put(f"{API}/design", json={"settings": settings_of(admin) | changes})


@pytest.mark.parametrize(
    "text",
    [AWKWARD, *(path.read_text("utf-8") for path in sorted(EXAMPLES.glob("*.yaml")))],
    ids=lambda text: text.strip()[:12],
)
def test_a_study_file_goes_in_through_the_builder_and_out_without_loss(admin, text):
    api = f"/api/admin/studies/{import_new(admin, text).json()['slug']}"
    assert admin.put(f"{api}/design", json=admin.get(f"{api}/design").json()).status_code == 200
    exported = read_study_file(admin.get(f"{api}/study-file").content, "out")
    assert as_given(exported) == {"format": 1} | as_given(read_study_file(text, "in"))


@pytest.mark.parametrize("folder", ["{tmp}", "../..", "~", "C:\\Users\\me", "\\\\host\\share", "a/../.."])
def test_a_study_file_from_a_browser_never_names_a_path(admin, site, music, tmp_path, folder):
    (tmp_path / "table.csv").write_text("item,x\ntone00,1\ntone01,2\n")
    folder = folder.format(tmp=tmp_path)
    paths = {"audio": f"{folder}/music", "details": f"{folder}/table.csv", "features": f"{folder}/table.csv"}
    text = "slug: test\n" + "".join(f"{key}: '{path}'\n" for key, path in paths.items())
    ways_in = (
        lambda: import_new(admin, text),
        lambda: admin.post(f"{API}/upload/study-file?name=s.yaml", content=text),
        lambda: edit(admin, **paths),
    )
    for way_in in ways_in:
        assert way_in().status_code == 200
        draft = find_study(site, "test").draft
        assert [draft[key] for key in paths] == ["music", "table.csv", "table.csv"]
    assert admin.post(f"{API}/open").status_code == 422
    assert site.store.keys() == []


def test_paths_from_the_command_line_are_neither_shown_nor_disturbed(admin, make_study):
    make_study(2, audio="/srv/private/music")
    assert edit(admin).status_code == 200
    assert "draft differs" not in admin.get("/admin/studies/test").text
    for url in ("/admin/studies/test/design", f"{API}/study-file", f"{API}/versions/1"):
        assert "private" not in admin.get(url).text


def test_a_new_study_takes_its_slug_from_its_title_and_its_maker_as_owner(client, site):
    maker = signed_in_client(client, site, account(site, "maker"))
    titles = ["Été 2027: pilot!", "ete 2027 pilot", "音乐"]
    example = next(iter(examples()))
    made = [maker.post("/api/admin/studies", json={"title": title, "example": example}) for title in titles]
    assert [reply.json()["slug"] for reply in made] == ["ete-2027-pilot", "ete-2027-pilot-2", "study"]
    assert {study["role"] for study in maker.get("/api/admin/studies").json()} == {"owner"}
    assert maker.post("/api/admin/studies", json={"title": "x", "example": "../x"}).status_code == 404
    assert "Did you mean “comparisons”" in import_new(maker, "slug: x\ncomparsions: 3").json()["message"]
    assert len(maker.get("/api/admin/studies").json()) == 3


def test_every_key_of_the_study_file_has_one_place_in_the_form():
    sections = form_for(parse_design({"slug": "x"}))["sections"]
    assert sorted(key for section in sections for key in section["keys"]) == sorted(Design.model_fields)


def test_problems_name_their_field_and_save_nothing(admin, make_study):
    make_study(15, open=False)
    before = settings_of(admin)
    reply = edit(admin, dimensions=["arousal", {"name": "warmth"}], steps=[{"compare": {"break_every": 0}}])
    assert set(reply.json()["problems"]) == {"dimensions.1.question", "steps.0.break_every"}
    assert settings_of(admin) == before
    short, long = (
        admin.post(f"{API}/design/check", json={"settings": {"comparisons": n}}) for n in (10, 100)
    )
    assert long.json()["minutes"] > 3 * short.json()["minutes"]


@pytest.mark.both_databases
def test_one_editor_does_not_overwrite_another(admin, make_study):
    make_study(3, open=False)
    loaded = admin.get(f"{API}/design").json()
    first = admin.put(f"{API}/design", json=loaded | {"settings": loaded["settings"] | {"title": "First"}})
    assert admin.put(f"{API}/design", json=loaded).status_code == 409
    assert settings_of(admin)["title"] == "First"
    assert admin.put(f"{API}/design", json=loaded | {"revision": first.json()["revision"]}).status_code == 200


def test_a_preview_takes_the_draft_and_stays_out_of_the_data(admin, client, site, make_study):
    study = make_study(3)
    edit(admin, dimensions=[{"name": "warmth", "question": "Warmer?"}])
    finished(admin, site, admin.post(f"{API}/preview"))
    headers = {"Authorization": "Bearer " + admin.post(f"{API}/preview").json()["go"].partition("#token=")[2]}
    step = client.get("/api/participant/step", headers=headers).json()
    assert step["dimension"] == "warmth" and Run(client).step["dimension"] != "warmth"
    assert client.put(
        f"/api/participant/steps/{step['id']}", json={"choice": "a"}, headers=headers
    ).is_success
    assert judged(site, study).empty
    assert admin.get("/api/admin/studies").json()[0]["started"] == 1


@pytest.mark.both_databases
def test_a_study_from_draft_to_closed(admin, client, site, make_study):
    study = make_study(4, open=False)

    def enrol():
        return client.post("/api/studies/test/participants", json={}).json().get("code")

    def set_state(state):
        return admin.put(f"{API}/state", json={"state": state}).status_code

    assert (enrol(), set_state("paused")) == ("not_open", 409)
    first = finished(admin, site, admin.post(f"{API}/open"))["result"]["fingerprint"]
    run = Run(client)
    page = admin.get("/admin/studies/test").text
    assert first in page and "http://localhost/s/test" in page and "draft differs" not in page
    assert admin.put(f"{API}/slug", json={"new_slug": "moved"}).status_code == 409

    edit(admin, comparisons=3)
    assert "differs from version 1:</strong> comparisons." in admin.get("/admin/studies/test").text
    assert (set_state("paused"), enrol(), set_state("open")) == (200, "paused", 200)
    assert find_study(site, "test").version_id == 1, "resuming must not open the draft"
    second = finished(admin, site, admin.post(f"{API}/open"))["result"]["fingerprint"]
    records = [admin.get(f"{API}/versions/{number}").json() for number in (1, 2)]
    assert [record["fingerprint"] for record in records] == [first, second] and first != second
    assert [read_study_file(record["study_file"], "r").comparisons for record in records] == [5, 3]

    assert (set_state("closed"), run.put({"choice": "a"}).status_code) == (200, 409)
    actions = [entry.action.split()[0] for entry in reversed(read_log(site.database, study.id).entries)]
    assert actions == ["opened", "changed", "paused", "resumed", "opened", "closed"]


def test_a_recruiter_gets_a_link_with_its_placeholders(admin, make_study):
    make_study(2, recruiter="prolific")
    assert (
        "/s/test?PROLIFIC_PID={{%PROLIFIC_PID%}}&amp;STUDY_ID={{%STUDY_ID%}}"
        in admin.get("/admin/studies/test").text
    )


def test_invitations_admit_once_until_revoked(admin, client, make_study):
    make_study(2, access="invitation")
    links = admin.post(f"{API}/invitations", json={"count": 2}).json()["show_once"]["secret"].split()

    def use(link):
        return client.post(
            "/api/studies/test/participants", json={"invitation": link.partition("=")[2]}
        ).status_code

    assert [use(links[0]), use(links[0])] == [200, 403]
    assert "1 used and 1 unused" in admin.get("/admin/studies/test").text
    admin.delete(f"{API}/invitations")
    assert use(links[1]) == 403


@pytest.mark.both_databases
def test_a_clone_outlives_its_deleted_original(admin, client, site, make_study):
    make_study(3)
    Run(client).finish()
    settings = settings_of(admin)
    assert admin.post(f"{API}/clone").json()["slug"] == "test-copy"
    assert admin.post(f"{API}/delete", json={"confirm": "yes"}).status_code == 422
    assert admin.post(f"{API}/delete", json={"confirm": "test"}).status_code == 200
    [clone] = admin.get("/api/admin/studies").json()
    assert (clone["state"], clone["started"]) == ("draft", 0)
    admin.put(f"{API}-copy/slug", json={"new_slug": "test"})
    assert settings_of(admin) == settings
    assert finished(admin, site, admin.post(f"{API}/open"))["state"] == "done"
    assert "Deleted the study" in admin.get("/admin/staff").text


def test_a_link_spells_out_letters_that_have_no_plain_form(site):
    assert free_slug(site, "Glæde på øen, größer") == "Glaede-pa-oen-grosser"
    assert free_slug(site, "Ada's study") == "Adas-study"


def test_an_imported_study_file_says_which_code_page_it_was_read_in(admin):
    data = "slug: test\ntitle: Что звучит теплее?\n".encode("cp1251")
    for reply in (import_new(admin, data), admin.post(f"{API}/upload/study-file?name=s.yaml", content=data)):
        assert "read as cp1251: 'Что'" in reply.json()["notes"][0]
