"""The evaluation of a study's models, and its report."""

import json

from antiphon.analysis.evaluation import Protocol, findings
from antiphon.analysis.evaluation.methods import methods
from antiphon.analysis.figures.page import Block, Heading, Paragraph
from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.results.request import ResultRequest
from antiphon.studies.results.showing import shown
from antiphon.workflows.evaluate import evaluate
from antiphon.workflows.report import report


def make(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `paper`, for the paper's protocol in full."""
    dataset = study_dataset(wanted.site, wanted.study, cohort=wanted.cohort)
    found = evaluate(dataset, Protocol.paper() if wanted.options["paper"] else None, progress=progress)
    blocks: list[Block] = [Heading("Summary"), *findings.summary(found), *findings.details(found)]
    blocks += [Heading("Methods"), *map(Paragraph, methods(dataset, found))]
    return {
        "paper": wanted.options["paper"],
        "participants": len(dataset.participants),
        "comparisons": len(dataset.judgements),
        "blocks": shown(blocks, wanted.cohort),
        "files": {
            "report.html": report(dataset, evaluation=found, progress=progress),
            "evaluation.json": json.dumps(found.as_json(), indent=2),
        },
    }
