import json
from dataclasses import replace
from html import unescape

import pytest

from antiphon.analysis.dataset import Procedure
from antiphon.analysis.evaluation import Protocol, findings
from antiphon.analysis.evaluation.methods import methods
from antiphon.workflows.evaluate import evaluate
from antiphon.workflows.report import report
from tests.analysis.evaluation.listeners import simulated, typed
from tests.analysis.made_up import with_rows


@pytest.fixture
def files(tmp_path):
    dataset = simulated(people=2, excerpts=8, dimensions=("arousal", "valence"))
    dataset.comparisons.to_csv(tmp_path / "answers.csv", index=False)
    dataset.features.to_csv(tmp_path / "items.csv", index_label="item")
    return tmp_path / "answers.csv", "--features", tmp_path / "items.csv"


def test_json_gives_each_dimensions_errors_at_the_largest_fraction(antiphon, files):
    result = antiphon(
        "evaluate", *files, "--fractions", "50%,0.2", "--repeats", 1, "--only", "none", "--json"
    )
    found = json.loads(result.out)
    assert list(found) == ["arousal", "valence"]
    assert found["arousal"]["fraction"] == 0.5
    assert found["arousal"]["base_upper"] < found["arousal"]["error"] < 0.5
    assert 0 < found["arousal"]["base_low"] < 0.5


def test_the_terminal_gets_tables_and_the_page_gets_figures(antiphon, files, tmp_path):
    page = tmp_path / "evaluation.html"
    result = antiphon(
        "evaluate",
        files[0],
        "--fractions",
        "0.5,1",
        "--only",
        "curves,features",
        "--repeats",
        1,
        "--out",
        page,
    )
    assert "McNemar p" in result.out
    assert "Feature groups. There are no features." in result.out
    assert 'data-chart="learning-curves-arousal"' in page.read_text()


def test_the_papers_selection_curves_run_to_the_last_comparison():
    protocol = Protocol.paper(repeats=2, analyses=("selection",))
    found = evaluate(simulated(people=1, excerpts=5), protocol).dimensions["arousal"].selection
    assert found.counts == [1, 2, 3, 4, 5, 6]
    assert [s.errors[-1] for s in found.strategies.values()] == pytest.approx([found.full_error] * 3)


def test_the_papers_protocol_gives_a_curve_for_every_group(antiphon, files):
    options = [
        "--paper",
        "--repeats",
        "1",
        "--folds",
        "2",
        "--only",
        "features",
        "--dimension",
        "arousal",
        "--json",
    ]
    found = json.loads(antiphon("evaluate", *files, *options).out)["arousal"]
    assert found["method"] == "paper"
    fractions = [point["fraction"] for point in found["features"]["rows"][0]["points"]]
    assert fractions == [0.05, 0.07, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--fractions 50", "at most 1"),
        ("--fractions nan", "at most 1"),
        ("--fractions half", "'half' is not a fraction"),
        ("--repeats 0", "Repeats must be"),
        ("--folds 1", "at least 2"),
        ("--method panel", "individual or paper"),
        ("--only curvs", "no analysis 'curvs'"),
        ("--effort 0", "above 0"),
        ("--seed -1", "negative"),
        ("--out answers.csv", "must end in .html"),
    ],
)
@pytest.mark.parametrize("command", ["evaluate", "report"])
def test_a_wrong_option_is_named_before_any_work(antiphon, command, options, cause):
    result = antiphon(command, "unread.csv", *options.split())
    assert result.code == 1
    assert cause in result.err


def test_the_report_has_every_part(antiphon, files, tmp_path):
    out = tmp_path / "report.html"
    options = [
        "--fractions",
        "0.5,1",
        "--repeats",
        "1",
        "--folds",
        "4",
        "--effort",
        "0.2",
        "--title",
        "Pilot",
    ]
    assert antiphon("report", *files, "--out", out, *options).code == 0
    page = out.read_text()
    assert "<h1>Pilot</h1>" in page
    for figure in ("learning-curves", "forward-selection", "selection", "pooling"):
        assert f'data-chart="{figure}-valence"' in page
    assert 'data-chart="selection-shift"' in page
    assert "leaving out one of 4 random groups of excerpts" in page


def test_stopping_early_names_excerpts_by_their_titles():
    dataset = simulated(people=2, excerpts=8, dimensions=("arousal", "valence"))
    dataset = replace(dataset, titles=dict.fromkeys(dataset.items[:1], "Moonlight"))
    protocol = Protocol(fractions=(0.5, 1), repeats=1, folds=4, effort=0.2, analyses=("selection",))
    [chart] = (
        each
        for each in findings.details(evaluate(dataset, protocol))
        if getattr(each, "name", "") == "selection-shift"
    )
    assert "Moonlight" in chart.figure.to_json()


def test_users_text_stays_text_and_simulated_listeners_are_marked():
    planted = "<img src=x onerror=alert(1)>"
    dataset = simulated(people=2, excerpts=8, dimensions=(planted,))
    dataset = with_rows(
        dataset,
        dataset.comparisons.replace({"p00": planted}),
        name=planted,
        features=dataset.features.rename(columns={"signal.x": f"{planted}.x"}),
        design=Procedure(questions={planted: planted}),
    )
    page = report(dataset, Protocol(fractions=(0.5, 1), repeats=1, folds=3, effort=0.2))
    assert "<img src=x" not in page
    assert f"The question for {planted} was “{planted}”" in unescape(page)
    assert "come from simulated listeners" in page
    assert "(simulated)</strong>" in page


def test_one_answer_still_makes_a_report():
    assert "too few answers" in report(typed(("p", "x", "y", "x")))


def test_the_methods_state_a_studys_settings():
    design = Procedure(
        "evoi", 30, 5, 0.15, excluded=2, instructions={"arousal": "Judge the music,\nnot your mood."}
    )
    dataset = replace(simulated(people=2, excerpts=5), design=design, recipe={"seconds": 10, "loudness": -20})
    text = " ".join(methods(dataset, evaluate(dataset, Protocol(fractions=(1,), analyses=()))))
    for fact in (
        "20 comparisons of 5 excerpts by 2 simulated listeners",
        "omit 2 excluded participants",
        "the middle 10 s",
        "levelled to -20 LUFS",
        "Judge the music, not your mood.",
        "at least 5 s",
        "(EVOI), except for 15% drawn at random",
        "leaving out one excerpt at a time",
    ):
        assert fact in text


def test_an_exported_studys_reasons_decide_what_is_tested(antiphon, tmp_path):
    rows = simulated(people=2, excerpts=5).comparisons
    rows.assign(reason=["random", "evoi"] * 10).to_csv(tmp_path / "export.csv", index=False)
    found = json.loads(antiphon("evaluate", tmp_path / "export.csv", "--only", "none", "--json").out)[
        "arousal"
    ]
    assert (found["adaptive"], found["headline"]["n_tested"]) == (True, 10)
