import asyncio
import io
import tracemalloc
import zipfile

import numpy as np
import pyloudnorm
import pytest
import soundfile

from antiphon.accounts.tokens import new_api_token
from antiphon.jobs.worker import run_pending
from antiphon.studies.authoring.library import library_items
from antiphon.studies.authoring.library_view import browse
from antiphon.studies.authoring.lifecycle import insert_study
from antiphon.studies.feature_table import load_feature_table
from antiphon.studies.lookup import find_study
from antiphon.studies.study_file import parse_design
from antiphon.studies.versions import newest_version
from tests.web.admin.support import account, finished

API = "/api/admin/studies/test"
RATE = 22050


def sound(seed=0, seconds=4.0, gain=0.3, format="WAV"):
    """A tone whose pitch climbs from 200 Hz by 100 Hz a second, under a wandering envelope."""
    times = np.arange(round(seconds * RATE)) / RATE
    envelope = np.interp(times, np.linspace(0, seconds, 20), np.random.default_rng(seed).uniform(0.2, 1, 20))
    file = io.BytesIO()
    wave = gain * envelope * np.sin(2 * np.pi * (200 * times + 50 * times**2))
    soundfile.write(file, wave.clip(-1, 1), RATE, format=format)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture(autouse=True)
def study_id(site):
    settings = {"slug": "test", "excerpt": 1, "features": "none", "comparisons": 1, "steps": ["compare"]}
    with site.database.write() as connection:
        return insert_study(connection, parse_design(settings))


@pytest.fixture
def send(admin, site):
    def send(name, content, what="audio"):
        reply = admin.post(f"{API}/upload/{what}", params={"name": name}, content=content)
        return finished(admin, site, reply)["result"] if "job" in reply.json() else reply.json()

    return send


def entries(site):
    study = find_study(site, "test")
    return {entry.file.item: entry for entry in browse(site, study.id, parse_design(study.draft))[0]}


@pytest.mark.both_databases
def test_a_zip_gets_a_result_per_file_and_only_good_files_are_kept(send, site, study_id):
    files = {"set/007.wav": sound(1), "b.flac": sound(2, format="FLAC"), "cover.jpg": b"picture"}
    bad = {"corrupt.wav": b"RIFF" + bytes(99), "hush.wav": sound(gain=0), "blip.wav": sound(seconds=0.005)}
    result = send("music.zip", zipped(files | bad))
    assert result["counts"] == {"added": 2, "refused": 3}
    reasons = {file["name"]: file["reason"] for file in result["files"]}
    assert "silent" in reasons["hush.wav"] and "too short" in reasons["blip.wav"]
    assert "corrupt.wav" in reasons["corrupt.wav"]
    assert library_items(site, study_id) == ("007", "b")
    assert len(site.store.keys()) == 2
    assert not list((site.settings.cache / "scratch").iterdir())


def test_what_holds_no_audio_is_refused_at_once(send, site):
    assert "holds no audio" in send("notes.docx", b"words")["message"]
    assert "not a zip" in send("music.zip", b"words")["message"]
    assert "is empty" in send("nothing.wav", b"")["message"]
    assert site.store.keys() == []


def test_an_id_never_changes_its_sound(send, admin, site):
    send("two.zip", zipped({"a.wav": sound(1), "b.wav": sound(2)}))
    assert send("C:\\music\\a.wav", sound(1))["counts"] == {"present": 1}
    assert "same id" in send("a.flac", sound(3, format="FLAC"))["files"][0]["reason"]
    finished(admin, site, admin.post(f"{API}/open"))
    admin.delete(f"{API}/audio/{entries(site)['a'].file.id}")
    assert admin.get(f"{API}/clip?item=a").content.startswith(b"fLaC")
    assert "answers would mix" in send("a.wav", sound(3))["files"][0]["reason"]
    assert send("a.wav", sound(1))["counts"] == {"added": 1}


def test_an_upload_is_dropped_with_its_job_or_study_and_not_before(admin, site):
    archive = zipped({"a.wav": sound()})
    first, second = (admin.post(f"{API}/upload/audio?name={name}.zip", content=archive) for name in "xy")
    admin.post(f"{API}/jobs/{first.json()['job']}/cancel")
    assert finished(admin, site, second)["result"]["counts"] == {"added": 1}
    assert len(site.store.keys()) == 1
    admin.post(f"{API}/upload/audio?name=z.zip", content=archive)
    admin.post(f"{API}/delete", json={"confirm": "test"})
    assert site.store.keys() == []


@pytest.mark.both_databases
def test_notices(send, site):
    files = {"one.wav": sound(1), "copy.wav": sound(1), "two.wav": sound(2), "fine.wav": sound(6)}
    files |= {"softer.flac": sound(2, gain=0.1, format="FLAC"), "hot.wav": sound(3, gain=2)}
    send("all.zip", zipped(files | {"faint.wav": sound(4, gain=0.005), "brief.wav": sound(5, 0.7)}))
    notices = {item: "; ".join(entry.notices) for item, entry in entries(site).items()}
    assert (notices["one"], notices["copy"], notices["fine"]) == ("Same file as copy", "Same file as one", "")
    assert notices["softer"] == "Looks like the same recording as two"
    assert notices["hot"].startswith("Clipping") and notices["faint"].startswith("Very quiet")
    assert notices["brief"] == "Gives 0.7 s of the 1 s wanted"


def test_the_moved_window_is_what_staff_and_participants_hear(send, admin, site):
    send("two.zip", zipped({"a.wav": sound(1), "b.wav": sound(2)}))
    url = f"{API}/audio/{entries(site)['a'].file.id}"
    assert "latest start is 3.5 s" in admin.put(f"{url}/start", json={"start": 3.9}).json()["message"]
    assert admin.put(f"{url}/start", json={"start": 3}).status_code == 200
    auditioned = admin.get(f"{url}/sound").content
    samples, rate = soundfile.read(io.BytesIO(auditioned))
    assert len(samples) == rate and 500 <= np.abs(np.fft.rfft(samples[:, 0])).argmax() <= 600
    assert pyloudnorm.Meter(rate).integrated_loudness(samples) == pytest.approx(-23, abs=0.2)
    finished(admin, site, admin.post(f"{API}/open"))
    assert admin.get(f"{API}/clip?item=a").content == auditioned
    assert "a: 3.0" in admin.get(f"{API}/study-file").text
    admin.put(f"{url}/start", json={"start": None})
    assert "</strong> where excerpts start." in admin.get("/admin/studies/test").text
    assert "starts" not in admin.get(f"{API}/study-file").text


@pytest.mark.both_databases
def test_details_come_from_a_spreadsheet_whole_or_not_at_all(send, site):
    assert "Add the audio first" in send("d.csv", b"item,title\n007,x\n", "details")["message"]
    send("two.zip", zipped({"007.wav": sound(1), "b.wav": sound(2)}))
    table = "File;Artist;Start\r\n007.wav;Bj\u00f6rk;0:02\r\nb;=1+1;\r\nghost;Nobody;\r\n".encode("cp1252")
    _, letters, strangers = send("d.csv", table, "details")["notes"]
    assert "not UTF-8" in letters
    assert "ghost" in strangers
    assert (
        "cannot start at 60 s" in send("d.csv", b"item,genre,start\nb,x,\n007,y,1:00\n", "details")["message"]
    )
    send("more.csv", b"item,year\n007,1997\n", "details")
    assert {item: (entry.file.details, entry.start) for item, entry in entries(site).items()} == {
        "007": ({"Artist": "Bj\u00f6rk", "year": "1997"}, 2.0),
        "b": ({"Artist": "=1+1"}, None),
    }


def test_an_own_feature_table_reaches_the_version(send, admin, site):
    send("two.zip", zipped({"a.wav": sound(1), "b.wav": sound(2)}))
    assert "no row for 1" in send("mine.csv", b"item,x\na,1\n", "features")["message"]
    send("mine.csv", b"item,x,y\nb,3,4\na,1,2\n", "features")
    finished(admin, site, admin.post(f"{API}/open"))
    version = newest_version(site, find_study(site, "test"))
    assert load_feature_table(site, version.features_key).values.tolist() == [[1, 2], [3, 4]]
    settings = admin.get(f"{API}/design").json()["settings"]
    admin.put(f"{API}/design", json={"settings": settings | {"comparisons": 2}})
    assert find_study(site, "test").own_features
    admin.put(f"{API}/design", json={"settings": settings | {"features": "none"}})
    assert find_study(site, "test").own_features is None


def test_a_study_from_the_command_line_gets_its_waveforms(admin, site, make_study):
    make_study(2, slug="made", open=False)
    assert "data-job" in admin.get("/admin/studies/made/audio").text
    run_pending(site)
    page = admin.get("/admin/studies/made/audio?search=NE01").text
    assert "data-job" not in page and page.count("waveform") == 1


def post_in_chunks(app, token, mebibytes):
    """The test client would gather the body first. Returns the status, and how many chunks were read."""
    sent, replies = [], []

    async def receive():
        sent.append(1)
        return {"type": "http.request", "body": bytes(2**20), "more_body": len(sent) < mebibytes}

    async def send(message):
        replies.append(message)

    scope = {"type": "http", "method": "POST", "path": f"{API}/upload/audio", "query_string": b"name=big.wav"}
    headers = [(b"host", b"localhost"), (b"authorization", f"Bearer {token}".encode())]
    asyncio.run(app(scope | {"headers": headers, "scheme": "http"}, receive, send))
    return replies[0]["status"], len(sent)


def test_an_upload_is_read_only_for_an_editor_and_in_flat_memory(client, site):
    reader = account(site, "reader", find_study(site, "test"), "read-only")
    assert post_in_chunks(client.app, "nobody", 64) == (401, 0)
    assert post_in_chunks(client.app, new_api_token(site, reader, "t"), 64) == (403, 0)
    tracemalloc.start()
    try:
        assert post_in_chunks(client.app, new_api_token(site, account(site), "t"), 64) == (200, 64)
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


def test_two_files_of_one_name_do_not_stop_the_rest_of_a_zip(send, site, study_id):
    files = {"Disc 1/Intro.wav": sound(1), "Disc 2/Intro.wav": sound(2), "Disc 2/Intro.wave": sound(3)}
    [refused] = [each for each in send("album.zip", zipped(files))["files"] if each["outcome"] == "refused"]
    assert refused["name"] == "Disc 2/Intro.wave"
    assert "same id as Disc 2/Intro.wav" in refused["reason"]
    assert library_items(site, study_id) == ("Disc 1/Intro", "Disc 2/Intro")


def test_folders_sent_a_file_at_a_time_keep_their_namesakes_apart(admin, site, study_id):
    def send(folder, seed, item=""):
        place = {"name": "01.wav", "folder": folder, "item": item}
        reply = admin.post(f"{API}/upload/audio", params=place, content=sound(seed))
        return finished(admin, site, reply)["result"]["counts"]

    folders = ["all/happy", "all/sad"]
    ids = admin.post(f"{API}/audio/ids", json={"names": [f"{each}/01.wav" for each in folders]}).json()
    assert [send(folders[n], n, ids[n]) for n in range(2)] == [{"added": 1}] * 2
    assert [send("calm", 3), send("tense", 4), send("tense", 4)] == [
        {"added": 1},
        {"added": 1},
        {"present": 1},
    ]
    assert send("", 1) == {"present": 1}
    assert library_items(site, study_id) == ("01", "happy/01", "sad/01", "tense/01")
    assert entries(site)["sad/01"].file.file_name == "all/sad/01.wav"
