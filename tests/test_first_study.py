"""A study from a folder of every usual format to its results, by commands and a real server.

`make installs` also runs this from the wheel, on the newest and the lowest versions of its dependencies.
"""

import csv
import io
import zipfile

import httpx

from tests.audio.sounds import ffmpeg_bytes, file_bytes, tone
from tests.deployment.processes import Server
from tests.studies.support import Run

STUDY = """
slug: formats
audio: music
excerpt: 1
listening: 0
dimensions: [arousal]
comparisons: 6
steps: [compare]
"""


def write_music(folder):
    folder.mkdir()
    files = {
        kind: file_bytes(tone(200 + 50 * n), kind)
        for n, kind in enumerate(["WAV", "FLAC", "MP3", "OGG", "AIFF"])
    }
    files["M4A"] = ffmpeg_bytes(tone(500))
    files["AAC"] = ffmpeg_bytes(tone(600), "adts")
    files["WEBM"] = ffmpeg_bytes(tone(700, rate=48_000), "webm", "libopus", rate=48_000, piped=True)
    for kind, data in files.items():
        (folder / f"{kind}.{kind.lower()}").write_bytes(data)
    return set(files)


def test_from_audio_to_results(tmp_path, antiphon):
    def succeeding(*arguments):
        result = antiphon(*arguments)
        assert result.code == 0, result.err
        return result.out

    items = write_music(tmp_path / "music")
    (tmp_path / "study.yaml").write_text(STUDY)
    assert "Usage:" in succeeding("study", "create", "--help")
    assert "8 excerpts" in succeeding("study", "create", tmp_path / "study.yaml", "--open")
    with Server() as server, httpx.Client(base_url=server.ready().url, trust_env=False) as client:
        for page in ("/s/formats", "/admin/setup", "/openapi.json", "/static/participant/sound.js"):
            assert client.get(page).status_code == 200
        for _ in range(2):
            run = Run(client, "formats")
            part = client.get(run.step["clips"][0], headers={"Range": "bytes=0-3"})
            assert (part.status_code, part.content) == (206, b"fLaC")
            assert run.finish()["outcome"] == "completed"
    assert {row["item"] for row in csv.DictReader(io.StringIO(succeeding("fit", "formats")))} == items
    succeeding("export", "formats", "--out", tmp_path / "study.xlsx")
    succeeding("report", "formats", "--out", tmp_path / "report.html")
    succeeding("backup", tmp_path / "backup.zip")
    assert zipfile.is_zipfile(tmp_path / "study.xlsx")
    assert "WEBM" in (tmp_path / "report.html").read_text("utf-8")
