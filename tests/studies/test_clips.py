"""Participants get a clip whole or not at all, whatever has happened to the store."""

import errno
import io
import json
import shutil
from pathlib import Path
from unittest.mock import Mock
from zipfile import ZipFile

import av
import numpy as np
import pytest
import soundfile

from antiphon.audio import encode
from antiphon.errors import LostFileError, UnavailableError
from antiphon.jobs.worker import run_pending
from antiphon.storage import queue, store
from antiphon.studies import clips, losses, standing
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.feature_table import StoredFeatures, load_feature_table
from antiphon.studies.losses import lost_excerpts
from antiphon.studies.trials import panels
from antiphon.studies.versions import newest_version
from antiphon.web.participant import clips as served
from tests.studies.support import Run, pair_in_hand
from tests.web.admin.support import finished

DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "missing": lambda path: path.unlink(),
}
each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


def first_clip(site, client, study):
    """The link of a newcomer's first clip, and its excerpt."""
    run = Run(client, study.slug)
    return run.step["clips"][0], newest_version(site, study).excerpts[pair_in_hand(site, run)[0]]


@each_damage
@pytest.mark.parametrize(
    "settings", [{}, {"excerpt": 0.6, "loudness": "keep"}, {"excerpt": {"fade_at": "ends"}}]
)
def test_a_damaged_clip_is_made_again_from_its_original(site, client, make_study, damage, settings):
    link, excerpt = first_clip(site, client, make_study(**settings))
    intact = site.store.get(excerpt.clip)
    damage(site.store.local_path(excerpt.clip))
    assert client.get(link).content == intact
    assert site.store.is_intact(excerpt.clip)
    damage(site.store.local_path(excerpt.clip))
    assert client.get(link, headers={"Range": "bytes=100-"}).content == intact[100:]


def test_a_clip_is_made_again_though_a_new_codec_gives_other_bytes(site, client, make_study, monkeypatch):
    link, excerpt = first_clip(site, client, make_study())
    intact, to_flac = site.store.get(excerpt.clip), clips.to_flac
    monkeypatch.setattr(clips, "to_flac", lambda samples: to_flac(samples).replace(b"libFLAC", b"newFLAC"))
    site.store.local_path(excerpt.clip).unlink()
    served = client.get(link).content
    assert served != intact
    np.testing.assert_array_equal(*(soundfile.read(io.BytesIO(each))[0] for each in (served, intact)))


@each_damage
def test_a_new_study_reuses_no_damaged_file(site, make_study, damage):
    make_study(features="audio")
    for key in (keys := site.store.keys()):
        damage(site.store.local_path(key))
    make_study(slug="again", features="audio", open=False)
    assert all(map(site.store.is_intact, keys))


def test_damaged_features_keep_no_answer_from_being_exported(site, client, make_study, antiphon, tmp_path):
    study = make_study(features="audio")
    Run(client, study.slug).finish()
    whole = json.loads(antiphon("export", "test", "--format", "json").out)
    DAMAGE["truncated"](site.store.local_path(newest_version(site, study).features_key))
    load_feature_table.cache_clear()
    rest = json.loads(antiphon("export", "test", "--format", "json").out)
    assert [row["table"] for row in rest.pop("damage")] == ["features", "scores"]
    assert whole.pop("features") and whole.pop("scores") and whole["comparisons"]
    assert rest == whole
    for form, ending in (("xlsx", "xlsx"), ("psych-ds", "zip"), ("analysis", "zip")):
        done = antiphon("export", "test", "--format", form, "--out", tmp_path / f"{form}.{ending}")
        assert done.code == 0 and "features is missing or damaged" in done.err
    assert {"analysis.csv", "damage.txt"} < set(ZipFile(tmp_path / "analysis.zip").namelist())
    assert antiphon("export", "test", "--table", "scores").code == 1


def test_participants_wait_while_lost_features_are_made_again(site, client, admin, make_study):
    version = newest_version(site, make_study(features="audio", target={"certainty": 0.99}))
    Run(client).finish()
    run_pending(site)
    run = Run(client)
    DAMAGE["truncated"](site.store.local_path(version.features_key))
    load_feature_table.cache_clear()
    panels._unfitted.cache_clear()
    panels._loaded.clear()
    standing._reading.cache_clear()
    assert [run.put({"choice": "a"}).status_code for _ in range(2)] == [503, 503]
    assert "participants must wait" in admin.get("/admin/studies/test").text
    assert len(queue.jobs_of(site.database, version.study_id, "remake_features")) == 1
    run_pending(site)
    assert "participants must wait" not in admin.get("/admin/studies/test").text
    assert run.finish()["outcome"] == "completed"


def test_the_overview_does_not_ask_a_bucket_for_the_features(site, admin, make_study, monkeypatch):
    make_study(features="audio")
    monkeypatch.setattr(site.store, "is_local", False)
    monkeypatch.setattr(site.store, "path", Mock(side_effect=UnavailableError("out of reach")))
    assert admin.get("/admin/studies/test").status_code == 200


def test_a_clip_is_served_from_a_store_that_cannot_be_written(site, client, make_study, monkeypatch):
    link, excerpt = first_clip(site, client, make_study())
    intact = site.store.get(excerpt.clip)
    DAMAGE["truncated"](site.store.local_path(excerpt.clip))
    monkeypatch.setattr(store, "whole_file", Mock(side_effect=OSError(errno.EROFS, "Read-only file system")))
    assert client.get(link).content == intact


def test_audio_that_the_server_may_not_read_is_named(site, client, make_study, monkeypatch):
    link, excerpt = first_clip(site, client, study := make_study())
    barred, opened = [site.store.local_path(key) for key in (excerpt.clip, excerpt.original)], Path.open

    def as_a_user(path, *given, **named):  # root may read anything
        if path in barred:
            raise OSError(errno.EACCES, "Permission denied")
        return opened(path, *given, **named)

    for path in barred:
        path.chmod(0)
    monkeypatch.setattr(Path, "open", as_a_user)
    served._content.cache_clear()
    assert client.get(link).status_code == 404
    assert lost_excerpts(site, study.id) == [excerpt.item]


def test_opening_mends_clips_and_features(site, make_study, antiphon):
    study = make_study(features="audio")
    version = newest_version(site, study)
    for key in (keys := [version.features_key, *version.by_clip]):
        DAMAGE["truncated"](site.store.local_path(key))
    assert "antiphon study open" in antiphon("study", "resume", "test").err
    assert antiphon("export", "test").code == 0
    assert open_study(site, study.id).id == version.id
    assert all(map(site.store.is_intact, keys))


@pytest.mark.both_databases
def test_a_lost_excerpt_is_named_to_staff_alone_until_it_is_added_again(
    site, client, admin, make_study, antiphon
):
    study = make_study()
    link, excerpt = first_clip(site, client, study)
    intact, original = site.store.get(excerpt.clip), site.store.get(excerpt.original)
    for key in (excerpt.clip, excerpt.original):
        DAMAGE["truncated"](site.store.local_path(key))
    refusal = client.get(link)
    assert refusal.status_code == 404
    assert excerpt.item not in refusal.text and excerpt.original not in refusal.text
    assert f"Participants cannot hear {excerpt.item}" in admin.get("/admin/studies/test/participants").text
    assert f"Participants cannot hear {excerpt.item}" in antiphon("study", "status", "test").out
    assert admin.get("/api/admin/studies/test/status").json()["lost"] == [excerpt.item]
    with pytest.raises(LostFileError, match=excerpt.file_name):
        open_study(site, study.id)

    sent = admin.post(f"/api/admin/studies/test/upload/audio?name={excerpt.file_name}", content=original)
    assert finished(admin, site, sent)["result"]["counts"] == {"present": 1}
    assert "Participants cannot hear" not in admin.get("/admin/studies/test").text
    assert client.get(link).content == intact


def test_a_closed_study_is_fitted_though_its_features_are_lost(
    site, client, admin, make_study, antiphon, monkeypatch
):
    version = newest_version(site, make_study(features="audio"))
    Run(client).finish()
    antiphon("study", "close", "test")
    scores, table = antiphon("fit", "test").out, site.store.local_path(version.features_key)
    for path in (table, site.store.local_path(version.excerpts[0].clip)):
        DAMAGE["truncated"](path)
    assert antiphon("fit", "test").out == scores != ""
    assert site.store.is_intact(version.features_key)

    table.unlink()
    monkeypatch.setattr(StoredFeatures, "to_bytes", lambda _: b"as another machine rounds them")
    assert antiphon("fit", "test").out == scores
    load_feature_table.cache_clear()
    assert "open the study anew" in antiphon("export", "test", "--table", "features").err
    assert "features cannot be listed" in admin.get("/admin/studies/test/effects").text

    shutil.rmtree(table.parent.parent)
    assert "--no-features" in antiphon("fit", "test").err
    assert antiphon("fit", "test", "--no-features").code == 0
    assert "is closed" in antiphon("study", "status", "test").out


def lose(site, excerpts, damage):
    for each in excerpts:
        for key in (each.clip, each.original):
            DAMAGE[damage](site.store.local_path(key))
    return [each.item for each in excerpts]


@pytest.mark.both_databases
def test_one_loss_brings_the_others_to_light(site, make_study, antiphon):
    version = newest_version(site, study := make_study())
    lost = lose(site, version.excerpts[1:], "truncated")
    with pytest.raises(LostFileError):
        clips.clip_file(site, version, version.excerpts[1].clip)
    run_pending(site)
    assert lost_excerpts(site, study.id) == lost
    assert "tone01.wav, tone02.wav" in antiphon("study", "resume", "test").err


def test_missing_audio_shows_before_anyone_asks_for_it(site, make_study, antiphon):
    version = newest_version(site, make_study(delivery="compressed"))
    antiphon("study", "pause", "test")
    lost = lose(site, version.excerpts[:2], "missing")
    site.store.local_path(version.excerpts[2].clip).unlink()
    assert json.loads(antiphon("study", "status", "test", "--json").out)["lost"] == lost
    for command in ("resume", "open"):
        assert "tone01.wav is missing or damaged" in antiphon("study", command, "test").err
    assert "is paused" in antiphon("study", "status", "test").out


def test_a_page_asks_a_bucket_about_one_lost_excerpt_at_most(site, make_study, monkeypatch):
    version = newest_version(site, study := make_study())
    lost, asked = lose(site, version.excerpts, "missing"), []
    monkeypatch.setattr(site.store, "is_local", False)
    monkeypatch.setattr(site.store, "is_intact", asked.append)
    assert (lost_excerpts(site, study.id), asked) == ([], [])
    with pytest.raises(LostFileError):
        losses.require_audio(site, version)
    assert (lost_excerpts(site, study.id), len(asked)) == (lost, 2)


def test_a_long_mp3_has_one_bit_rate_so_that_browsers_can_seek_in_it(site, client, make_study, monkeypatch):
    monkeypatch.setattr(encode, "STREAMED_FROM_SECONDS", 1)
    link, _ = first_clip(site, client, make_study(delivery="compressed"))
    with av.open(io.BytesIO(client.get(link).content)) as mp3:
        assert {packet.size for packet in mp3.demux() if packet.size} <= {626, 627}  # 192 kbit/s


@pytest.mark.parametrize(("delivery", "query"), [("lossless", "?format=wav"), ("compressed", "")])
def test_another_encoding_is_made_once_takes_ranges_and_is_checked(
    site, client, make_study, monkeypatch, delivery, query
):
    made, transcode = [], clips.transcode_file
    link, excerpt = first_clip(site, client, make_study(delivery=delivery))
    whole = client.get(link + query).content
    assert soundfile.info(io.BytesIO(whole)).duration == pytest.approx(1, abs=0.01)
    monkeypatch.setattr(clips, "transcode_file", lambda *given: made.append(transcode(*given)))
    part = client.get(link + query, headers={"Range": "bytes=1000-1999"})
    assert (part.status_code, part.content, made) == (206, whole[1000:2000], [])
    [copy] = (site.settings.cache / "clips" / excerpt.clip).glob("*/*")
    DAMAGE["truncated"](copy)
    assert client.get(link + query, headers={"Range": "bytes=0-"}).content == whole
    assert len(made) == 1
