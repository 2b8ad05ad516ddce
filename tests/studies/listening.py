"""Taking listening tests over HTTP, and reading what they leave."""

import io

import pandas as pd

from antiphon.studies.collected.quality import assess
from antiphon.studies.exports.formats import export
from antiphon.studies.running.runs import step_in_hand


def exported(site, study, table=None, **options):
    return pd.read_csv(
        io.BytesIO(b"".join(export(site, study, "csv", table, actor="test", **options).chunks))
    )


def in_hand(site, run):
    """The content of a run's step, and the system and source of every excerpt."""
    context, step = step_in_hand(site, run.token)
    return step.content, [(each.system, each.source) for each in context.version.excerpts]


def rate(site, run, score=lambda content, system: 3, most=1000):
    """Answer a MOS step, and return the reason, system and source of each clip."""
    met = []
    while run.step["kind"] == "rating" and len(met) < most:
        content, cells = in_hand(site, run)
        met.append((content.reason, *cells[content.index]))
        ahead = run.step["prefetch"]
        run.answer({"answers": {"mos": score(content, met[-1][1])}})
        assert ahead == ([run.step["clip"]] if "clip" in run.step else [])
    return met


def flags(site, study):
    return [
        {each.name for each in measures if each.flagged}
        for _, measures in sorted(assess(site, study).items())
    ]
