import numpy as np
import pytest
import soundfile

from antiphon.studies.running.erasure import erase, exclude, restore
from antiphon.studies.running.runs import step_in_hand
from antiphon.tracking.training import TrackerSet
from tests.studies.support import Run, by_pitch, write_tones
from tests.studies.tracking_support import rate_all
from tests.web.admin.support import admin, finished  # noqa: F401

PAGE, API = "/admin/studies/test/tracking", "/api/admin/studies/test/tracking"


@pytest.fixture
def song(tmp_path):
    return (write_tones(tmp_path / "new", 1, 4.0) / "tone00.wav").read_bytes()


def drop(admin, song, source, name="<b>.wav"):  # noqa: F811
    return admin.post(f"{API}/upload/song", params={"name": name, "source": source}, content=song)


@pytest.mark.both_databases
def test_ratings_are_shown_trained_on_and_erased(make_study, site, client, admin, song):  # noqa: F811
    make_study(5, seconds=2.0, steps=[{"track": {"length": 2, "dimensions": ["arousal"]}}])
    assert "No continuous ratings yet" in admin.get(PAGE).text
    assert "nothing to learn from" in finished(admin, site, admin.post(f"{API}/trackers", json={}))["error"]
    rate_all(client)
    still = rate_all(client, curve=lambda axis, seconds: 0)
    assert "5 curves" in admin.get(PAGE).text
    assert "Correlation with the others" in admin.get(f"{PAGE}/excerpt?item=tone03").text
    assert admin.get(f"{PAGE}/excerpt?item=tone99").status_code == 404
    assert admin.get(f"{API}/clip?item=tone03&key={'0' * 64}").status_code == 404

    assert finished(admin, site, admin.post(f"{API}/trackers", json={"method": "svr"}))["state"] == "done"
    assert "Time only" in admin.get(PAGE).text
    assert list(TrackerSet.from_bytes(admin.get(f"{API}/trackers").content).trackers) == ["arousal"]
    before = site.store.keys()
    assert finished(admin, site, drop(admin, song, "trackers"))["state"] == "done"
    assert admin.get(f"{API}/trajectory").json()["times"] == [frame / 2 for frame in range(8)]
    assert drop(admin, b"words", "trackers").is_client_error
    assert site.store.keys() == before

    erase(site, step_in_hand(site, still.token)[0].participant.id)
    assert admin.get(f"{API}/trackers").status_code == admin.get(f"{API}/trajectory").status_code == 404


def test_a_study_of_comparisons_follows_a_song(make_study, site, client, admin, tmp_path):  # noqa: F811
    make_study(6, seconds=2, excerpt=1, features="audio", dimensions=["arousal"], comparisons="all")
    assert "Nothing can follow a song yet" in admin.get(f"{PAGE}/song").text
    run = Run(client)
    run.finish(by_pitch(site, run))
    assert "The panel’s comparisons" in admin.get(f"{PAGE}/song").text
    tones = write_tones(tmp_path / "long", 6, 3.0)
    rising = np.concatenate([soundfile.read(tones / name)[0] for name in ("tone00.wav", "tone05.wav")])
    soundfile.write(tmp_path / "rising.wav", rising, 44100)
    job = finished(admin, site, drop(admin, (tmp_path / "rising.wav").read_bytes(), "comparisons"))
    assert job["error"] is None
    [curve] = admin.get(f"{API}/trajectory").json()["curves"]
    assert curve["mean"][0] < 0 < curve["mean"][-1]
    assert "relative to the excerpts" in admin.get(f"{PAGE}/song/figures").text


def test_an_excluded_rater_has_no_part_in_following_a_song(make_study, site, client, admin, song):  # noqa: F811
    def followed():
        assert finished(admin, site, drop(admin, song, "trackers"))["error"] is None
        return np.mean(admin.get(f"{API}/trajectory").json()["curves"][0]["mean"])

    make_study(3, seconds=2.0, steps=[{"track": {"length": 2, "dimensions": ["arousal"]}}])
    rate_all(client, curve=lambda axis, seconds: -0.8 + seconds / 20)
    runs = rate_all(client, curve=lambda axis, seconds: 0.9), Run(client)
    prankster, idler = (step_in_hand(site, run.token)[0].participant.id for run in runs)
    finished(admin, site, admin.post(f"{API}/trackers", json={"method": "svr"}))
    assert followed() > -0.2
    exclude(site, idler, "Rated nothing")
    exclude(site, prankster, "Held the slider up")
    assert admin.get(f"{API}/trackers").status_code == 409
    assert "now excluded" in admin.get(PAGE).text
    restore(site, prankster)
    assert admin.get(f"{API}/trackers").status_code == 200
    exclude(site, prankster, "Held the slider up")
    assert followed() < -0.6
    assert admin.get(f"{API}/trackers").status_code == 200
    erase(site, prankster)
    assert "trackers were deleted when a participant" in admin.get(PAGE).text
