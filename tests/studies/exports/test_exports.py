# ruff: noqa: F811
import io
import json
import re
import tracemalloc
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sqlalchemy import select

from antiphon.formats.comparisons import read_comparisons
from antiphon.formats.spreadsheets import unguard
from antiphon.formats.tables import Upload
from antiphon.judgements.facets import Cohort
from antiphon.storage.tables import audit_log
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.collected.importing import import_answers
from antiphon.studies.collected.roster import find_participant
from antiphon.studies.exports import export
from antiphon.studies.exports.formats import TABLES
from antiphon.studies.study_file import read_study_file
from tests.studies.results_support import (
    COMMENT,
    FORMULA,
    ITEMS,
    MARKUP,
    SECRETS,
    answered,  # noqa: F401
    as_text,
    exported,
    take_part,
)

FIRST_COLUMNS = ["participant", "dimension", "item_a", "item_b", "chosen"]


def label(site, answered, name):
    return find_participant(site, answered.study.id, getattr(answered, name).id).label


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.both_databases
def test_each_answer_is_in_exactly_one_table(site, answered):
    counted, aside = (
        as_text(exported(site, answered.study, table=name)) for name in ("comparisons", "set_aside")
    )
    assert list(counted.columns[:5]) == FIRST_COLUMNS
    both = pd.concat([counted, aside]).map(lambda cell: unguard(cell) if isinstance(cell, str) else cell)
    both = both.astype({"position": int}).sort_values("position")
    names = ("first", "second", "third", "stopped", "excluded")
    assert set(both["participant"]) == {label(site, answered, name) for name in names}
    for name in names:
        theirs = both[both["participant"] == label(site, answered, name)]
        assert theirs[["dimension", "item_a", "item_b", "chosen", "side"]].to_numpy().tolist() == [
            [dimension, *([ITEMS[i] for i in (*pair, max(pair))] if pair else [""] * 3), side]
            for dimension, pair, side in getattr(answered, name).given
        ]
    assert label(site, answered, "excluded") not in set(counted["participant"])
    assert "catch" not in set(counted["reason"])
    assert set(aside.query("excluded == 'FALSE'")[["reason", "correct"]].itertuples(index=False)) == {
        ("catch", "TRUE")
    }
    first = counted.iloc[0]
    assert list(first[["response_ms", "plays_a", "version", "sitting", "finished"]]) == [
        "1500.5",
        "2",
        "1",
        "1",
        "TRUE",
    ]
    assert 0 < float(first["evoi_bits"]) <= 1
    assert pd.Timestamp(first["issued_at_utc"]) <= pd.Timestamp(first["answered_at_utc"])

    people = as_text(exported(site, answered.study, table="participants"))
    assert list(people["outcome"]) == [*["completed"] * 3, "unfinished", "completed", "withdrawn"]
    assert list(people["excluded"]) == [*["FALSE"] * 4, "TRUE", "FALSE"]
    assert {"flags", "quality_side_bias"} <= set(people.columns)

    wins = Counter()
    for row in as_text(exported(site, answered.study, "win-counts")).itertuples():
        wins[row.dimension, row.player1, row.player2] += int(row.win1)
        wins[row.dimension, row.player2, row.player1] += int(row.win2)
    lost = counted["item_a"].where(counted["side"] == "b", counted["item_b"])
    assert +wins == Counter(zip(counted["dimension"], counted["chosen"], lost, strict=True))


def test_fitting_the_export_gives_the_studys_scores(site, answered, antiphon, tmp_path):
    answers, features = tmp_path / "answers.csv", tmp_path / "features.csv"
    assert antiphon("export", "test", "--out", answers).code == 0
    assert antiphon("export", "test", "--table", "features", "--out", features).code == 0
    from_files = antiphon("fit", answers, "--features", features)
    assert from_files.out == antiphon("fit", "test").out
    scores = as_text(exported(site, answered.study, table="scores"))
    pd.testing.assert_frame_equal(scores.drop(columns="simulated"), as_text(from_files.out.encode()))
    assert set(scores["basis"]) == {"with the panel", "consensus"}
    assert antiphon("export", "test").out == answers.read_text("utf-8")


@pytest.mark.parametrize(
    ("form", "name"), [("csv", "a.csv"), ("tsv", "a.tsv"), ("xlsx", "a.xlsx"), ("pwcmp", "a.csv")]
)
def test_ids_survive_being_read_back(site, answered, form, name):
    back = read_comparisons(Upload(name, exported(site, answered.study, form)))
    ours = study_dataset(site, answered.study)
    assert back.items == tuple(ITEMS)
    assert (
        back.comparisons[FIRST_COLUMNS].to_numpy().tolist()
        == ours.comparisons[FIRST_COLUMNS].to_numpy().tolist()
    )


def test_pwcmp_gets_no_id_that_matlab_would_read_as_a_number(site, answered):
    table = as_text(exported(site, answered.study, "pwcmp"))
    assert {*table["condition_A"], *table["condition_B"]} == {f"id:{item}" for item in ITEMS}
    assert set(table["scene"]) <= {"arousal", "valence"}


def test_research_exports_hold_no_secrets_and_no_formulas(site, answered):
    study = answered.study
    book = exported(site, study, "xlsx")
    files = unzipped(exported(site, study, "psych-ds"))
    texts = [*files.values(), *unzipped(book).values()]
    texts += [exported(site, study, form) for form in ("json", "pwcmp", "win-counts")]
    for unwanted in (*SECRETS, "preview-", "simulated-", "to be forgotten"):
        assert not [text[:80] for text in texts if unwanted.encode() in text], unwanted
    payment = as_text(exported(site, study, "payment"))
    assert list(payment["recruiter_id"][[0, 3, 5]]) == ["recruit-first", "recruit-stopped", ""]
    assert list(payment["completion_code"][[0, 3]]) == ["PAYCODE", ""]

    cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(book)) for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert {"007", "1e3", FORMULA, MARKUP, COMMENT} <= {cell.value for cell in cells}
    fields = {
        cell for name in files if name.endswith(".csv") for cell in as_text(files[name]).to_numpy().ravel()
    }
    assert {f"'{FORMULA}", f"'{COMMENT}"} <= fields
    assert not [field for field in fields if field.startswith("=")]
    tables = json.loads(exported(site, study, "json"))
    assert [(row["age"], row["comments"]) for row in tables["questionnaire"]] == [(31, COMMENT)] * 3
    assert [row["report"] for row in tables["problems"]] == [MARKUP]


def test_simulated_listeners_are_apart_and_marked(site, answered, antiphon):
    for form in ("csv", "pwcmp", "win-counts"):
        made = export(site, answered.study, form, actor="tester", cohort=Cohort(simulated=True))
        assert "simulated" in made.file_name
        assert set(as_text(b"".join(made.chunks))["simulated"]) == {"TRUE"}
    run = antiphon("export", "test", "--simulated")
    [name] = set(as_text(run.out.encode())["participant"])
    assert name.startswith("simulated-")
    assert "simulated listeners" in run.err


def test_the_archive_follows_psych_ds_and_the_docs_name_every_column(site, answered):
    content = exported(site, answered.study, "psych-ds")
    assert content == exported(site, answered.study, "psych-ds")
    files = unzipped(content)
    description = json.loads(files["test/dataset_description.json"])
    assert (description["@context"], description["@type"]) == ("https://schema.org/", "Dataset")
    headers = {name: list(as_text(files[name]).columns) for name in files if name.startswith("test/data/")}
    assert len(headers) >= 11
    for name, header in headers.items():
        assert re.fullmatch(r"test/data/([a-z]+-[a-zA-Z0-9]+_)+data\.csv", name)
        assert not [column for column in header if "." in column], "pandas renames a column that comes twice"
    columns = {column for header in headers.values() for column in header}
    assert columns == {each["name"] for each in description["variableMeasured"]}
    assert columns == set(as_text(files["test/documentation/codebook.csv"])["column"])
    assert read_study_file(files["test/materials/study-version-1.yaml"], "study").comparisons == 8

    for form in ("pwcmp", "win-counts", "payment"):
        columns |= set(as_text(exported(site, answered.study, form)).columns)
    docs = (Path(__file__).parents[3] / "docs/exports.md").read_text("utf-8")
    own = {"age", "comments", "pitch", "other", "detail_title", "link_STUDY_ID", "link_SESSION_ID"}
    assert not [name for name in (*columns - own, *TABLES) if f"`{name}`" not in docs]


def test_an_export_shows_one_moment_of_a_running_study(site, answered):
    before = exported(site, answered.study)
    begun = export(site, answered.study, actor="tester")
    take_part(site, answered.stopped.token)
    assert b"".join(begun.chunks) == before != exported(site, answered.study)


def test_memory_stays_flat(site, make_study):
    study, rng, peaks = make_study(), np.random.default_rng(0), []
    for first, last in ((0, 40), (40, 160)):
        pairs = rng.permuted(np.tile(np.arange(6), (50 * (last - first), 1)), axis=1)
        lines = [f"p{first + n // 50},tone0{a},tone0{b},a" for n, (a, b, *_) in enumerate(pairs)]
        file = Upload("a.csv", "\n".join(["participant,item_a,item_b,choice", *lines]).encode())
        import_answers(site, study, file, dimension="arousal")
        tracemalloc.start()
        rows = sum(chunk.count(b"\n") for chunk in export(site, study, actor="tester").chunks)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert rows == 50 * last + 1
    assert peaks[1] < 1.4 * peaks[0]


def test_the_command_names_what_is_wrong_and_logs_only_exports(site, make_study, antiphon, tmp_path):
    make_study()
    out = tmp_path / "out.csv"
    for arguments, cause in (
        (["tset"], "no study “tset”"),
        (["test", "--table", "participant"], "Did you mean “participants”?"),
        (["test", "--table", "features"], "no data for the table features"),
        (["test", "--format", "spss"], "no format “spss”"),
        (["test", "--format", "xlsx"], "written to a .xlsx file"),
        (["test", "--format", "pwcmp", "--table", "scores"], "takes no table"),
    ):
        run = antiphon("export", *arguments, "--out", out)
        assert (run.code, cause in run.err, out.exists()) == (1, True, False), run.err
    for ending in ("csv", "xlsx", "json", "zip"):
        assert (
            "Nobody has taken part" in antiphon("export", "test", "--out", out.with_suffix(f".{ending}")).err
        )
    assert list(pd.read_csv(out).columns[:5]) == FIRST_COLUMNS
    with site.database.read() as connection:
        logged = connection.scalars(select(audit_log.c.detail).filter_by(action="exported")).all()
    assert logged == ["test-comparisons.csv", "test.xlsx", "test.json", "test-psych-ds.zip"]
