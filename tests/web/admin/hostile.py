"""A study in which every name and answer is markup or a formula."""

from antiphon.audio.source import AudioSource
from antiphon.jobs.worker import run_pending
from antiphon.studies.authoring.creation import Contents, create_study
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.lookup import study_by_id
from antiphon.studies.study_file import parse_design
from tests.studies.support import Run, write_tones

MARKUP = "\"'><img src=x class=planted><b class=planted>{{7*7}}"
LINK = "<a href='x'>link"
FORMULA = "=1+1"
ITEMS = (MARKUP, LINK, FORMULA, "007", "1e3", "@sum")
ANSWERS = ("</script>" + MARKUP, '=HYPERLINK("x")', "+1-2")


def hostile_study(site, client, folder, slug="test", people=3):
    tones = sorted(write_tones(folder / "tones", len(ITEMS)).iterdir())
    sources = [
        AudioSource.of_bytes(f"{item}.wav", tone.read_bytes())
        for item, tone in zip(ITEMS, tones, strict=True)
    ]
    questions = [{"name": f"=q{MARKUP}", "text": MARKUP}]
    settings = {
        "slug": slug,
        "title": "</title></script>" + MARKUP,
        "features": "none",
        "excerpt": 1,
        "listening": 0,
        "comparisons": 6,
        "dimensions": [{"name": name, "question": MARKUP} for name in (f"<b class=planted>{LINK}", "=2+2")],
        "steps": ["compare", {"questionnaire": {"questions": questions}}],
    }
    details = {item: {MARKUP: MARKUP, "title": FORMULA + MARKUP} for item in ITEMS}
    study_id = create_study(site, Contents(parse_design(settings), sources, details=details))
    open_study(site, study_id)
    for answer in ANSWERS[:people]:
        run = Run(client, slug)
        run.finish()
        run.answer({"answers": {questions[0]["name"]: answer}})
    run_pending(site)
    return study_by_id(site, study_id)
