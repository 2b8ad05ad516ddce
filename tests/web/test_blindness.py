"""What reaches a participant and what reaches the researcher, with secrets planted where they could leak."""

import csv
import io
import json

import numpy as np
import openpyxl
import pytest
import soundfile

from antiphon.formats.audio_sources import list_audio
from antiphon.studies.authoring.creation import Contents, create_study
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.study_file import parse_design
from tests.browser.records import content_in_hand, people
from tests.studies.support import Run

NAMES = ["SECRET#Größe", "SECRET two?", "SECRET%20three"]
STEPS = ["consent", "volume", {"headphones": {"trials": 1}}, "instructions", "practice", "compare"]
STEPS += [{"rating": {"questions": ["comments"]}}, {"finish": {"text": "SECRET password"}}]
BODY = {"agree": True, "choice": "a", "choices": [1], "answers": {}}


@pytest.fixture
def planted(site, tmp_path):
    """Quiet tones with one loud click each, which matching their loudness naively would clip."""
    (tmp_path / "audio").mkdir()
    for number, name in enumerate(NAMES):
        samples = 0.005 * np.sin(np.arange(44100) * (0.05 + number / 50))
        samples[20_000] = 0.9
        with soundfile.SoundFile(tmp_path / "audio" / f"{name}.flac", "w", 44100, 1) as file:
            file.title = file.artist = file.comment = "SECRET tag"
            file.write(samples)
    exits = {
        "completed": {"code": "SECRET-DONE", "url": "https://example.org/SECRET"},
        "no_consent": "SECRET-NO",
    }
    settings = {"slug": "test", "features": "none", "listening": 0, "excerpt": 1, "steps": STEPS}
    design = parse_design(
        settings | {"comparisons": 4, "checks": {"catch": 1}, "recruiter": {"exits": exits}}
    )
    open_study(site, create_study(site, Contents(design, list_audio(tmp_path / "audio"))))


def links_in(step):
    values = [each for value in step.values() for each in (value if isinstance(value, list) else [value])]
    return [each for each in values if isinstance(each, str) and each.startswith("/api/clips/")]


def test_no_name_tag_right_answer_or_unearned_code_is_sent(site, client, planted):
    run = Run(client, params={"id": "someone"})
    pages = ("/s/test", "/s/test/privacy", "/api/participant/settings")
    replies = [client.get(path, headers=run.headers) for path in pages]
    steps, links = [], set()
    while run.step["kind"] != "finish":
        steps.append(run.step)
        kept = content_in_hand(site)
        assert not {"seed", "seeds", "sides", "melody", "pair", "item", "index"} & run.step.keys()
        assert not any(
            str(seed) in json.dumps(run.step) for seed in kept.get("seeds", [kept.get("seed", "SECRET")])
        )
        links |= set(links_in(run.step))
        run.answer(BODY)
    replies += [client.get(link + query) for link in links for query in ("", "?format=wav")]

    assert len(links) > 9 and len({len(link) for link in links}) == 1
    assert all(reply.status_code == 200 and "set-cookie" not in reply.headers for reply in replies)
    assert "SECRET" not in json.dumps(steps)
    assert not any(b"SECRET" in reply.content or "SECRET" in str(reply.headers) for reply in replies)
    assert run.step["code"] == "SECRET-DONE" and "SECRET-NO" not in json.dumps(run.step)


def test_clips_do_not_clip_and_exports_say_what_was_played(site, client, planted, antiphon, tmp_path):
    run = Run(client, params={"id": "someone"})
    played = []
    while run.step["kind"] != "finish":
        if run.step["kind"] == "compare" and "melody" not in run.step["question"]:
            clips = [
                soundfile.read(io.BytesIO(client.get(url).content))[0][:, 0] for url in run.step["clips"]
            ]
            assert all(0.5 < np.abs(clip).max() < 0.95 for clip in clips)
            radians = [np.argmax(np.abs(np.fft.rfft(clip))) * 2 * np.pi / 44100 for clip in clips]
            played.append([NAMES[round((each - 0.05) * 50)] for each in radians])
        run.answer(BODY)

    assert antiphon("export", "test", "--out", tmp_path / "out.csv").code == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [[row["item_a"], row["item_b"]] for row in rows] == played and "response_ms" in rows[0]
    assert antiphon("export", "test", "--out", tmp_path / "out.xlsx").code == 0
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = {str(cell) for sheet in book for row in sheet.values for cell in row}
    sources = list_audio(tmp_path / "audio")
    assert {str(people(site)[0].seed), "SECRET#Größe.flac", *(each.sha256() for each in sources)} <= cells
    assert not any("someone" in cell or "SECRET-DONE" in cell for cell in cells)
