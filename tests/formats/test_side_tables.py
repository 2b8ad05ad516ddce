"""Features, excerpts' details and questionnaires: tables with a row for each excerpt or participant."""

import numpy as np
import pytest

from antiphon.errors import InputError
from antiphon.formats.details import read_details
from antiphon.formats.feature_table import read_features
from antiphon.formats.questionnaire import read_questionnaire
from tests.formats.support import upload


@pytest.mark.parametrize(
    "text",
    [
        "item,f,g / 007,1.5,2 / b,3,4",
        "f,g,Item / 1.5,2,007 / 3,4,B",
        ",f,g / 007,1.5,2 / b,3,4",
        "item,f,g / 7,1.5,2 / b,3,4",
        ",item,f,g / 0,007,1.5,2 / 1,b,3,4",
        "id,file,f,g,genre / 1,music\\007.WAV,1.5,2,rock / 2,music/b.mp3,3,4,pop",
        "name;frameTime;f;g / '007.wav';0.0;1.5;2 / 'b.wav';0.0;3;4",
        'item,embedding / 007,"[1.5, 2]" / b,[3. 4.]',
    ],
)
def test_features(text):
    features, _ = read_features(upload(text), ["007", "b"])
    assert list(features.index) == ["007", "b"]
    assert features.values.tolist() == [[1.5, 2], [3, 4]]


def test_what_is_left_out_of_features_is_noted():
    features, notes = read_features(upload("item,f,genre / a,1,rock / b,,pop"))
    assert np.isnan(features.loc["b", "f"])
    assert "'genre'" in notes[0] and "1, in 'f'" in notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,f / a,1 / b,2 / a,3", "line 4: 'a' .* already has a row, on line 2"),
        ("item,f / a,1 / b,2 / c,#DIV/0!", "line 4: '#DIV/0!'"),
        ("item,f,g / a,1 Hz,1 / b,2 Hz,2", "line 2: '1 Hz'"),
        ("item,genre / a,rock", "no column of numbers"),
        ("f,g / 0.5,1 / 0.7,2", "no column of excerpts' ids"),
        ("frameTime;f / 0.0;1 / 0.5;2", "frames of one recording"),
    ],
)
def test_faulty_features(text, message):
    with pytest.raises(InputError, match=message):
        read_features(upload(text))


@pytest.mark.parametrize(
    ("title", "cell", "seconds"),
    [
        ("start", "90.5", 90.5),
        ("Start time", "1:30", 90),
        ("start", "0:01:30,5", 90.5),
        ("start (s)", "90 s", 90),
        ("start_ms", "1500", 1.5),
        ("offset (min)", "1,5", 90),
        ("start (min:sec)", "2:05", 125),
        ("start (min.sec)", "2.1", 130),
    ],
)
def test_starts(title, cell, seconds):
    details = read_details(upload(f"file;{title};start year / a.mp3;{cell};1999 / b.mp3;;2001"))
    assert details.starts == {"a": seconds}
    assert details.columns.to_dict("index") == {"a": {"start year": "1999"}, "b": {"start year": "2001"}}


@pytest.mark.parametrize("cell", ["1:75", "-3", "chorus"])
def test_faulty_starts(cell):
    with pytest.raises(InputError, match="line 2"):
        read_details(upload(f"item,start / a,{cell}"))


def test_details_of_unknown_excerpts_are_noted_or_refused():
    details = read_details(upload("item,title / a,One / z,Two"), ["a", "b"])
    assert list(details.columns.index) == ["a"] and "'z'" in details.notes[0]
    with pytest.raises(InputError, match="names none of the excerpts"):
        read_details(upload("item,title / z,Two"), ["a", "b"])


def test_published_details_with_stray_tabs(real_data):
    details = read_details(real_data / "formats/song_metadata_with_tabs.csv")
    assert [details.starts[item] for item in ("2", "7", "17", "24")] == [48, 20, 130, 60]
    assert details.columns.loc["3", "Artist"] == "Kevin MacLeod"


@pytest.mark.parametrize(
    "text",
    [
        "Participant;clarity;job / 01;0,5;cook / P2;4;",
        "participant,question,answer / 01,clarity,0.5 / 01,job,cook / p2,clarity,4",
    ],
)
def test_questionnaires(text):
    answers = read_questionnaire(upload(text), ["01", "p2"])
    assert answers["clarity"].to_dict() == {"01": 0.5, "p2": 4}
    assert answers["job"].dropna().to_dict() == {"01": "cook"}


@pytest.mark.parametrize("reader", [read_features, read_details, read_questionnaire])
@pytest.mark.parametrize("error", ["#DIV/0!", "#WERT!", "#NAME?", "#¡VALOR!", "Err:502", "####"])
def test_a_failed_formula_never_turns_a_column_into_text(reader, error):
    with pytest.raises(InputError, match=r"line 3: .* in column 'f' is a spreadsheet's error"):
        reader(upload(f"id,f,g / a,1,1 / b,{error},2 / c,{error},3"))
    with pytest.raises(InputError, match=r"line 3: .* in column 'id' is a spreadsheet's error"):
        reader(upload(f"id,f / a,1 / {error},2"))


def test_letter_case_makes_no_second_excerpt_or_question():
    with pytest.raises(InputError, match=r"line 3: 'waltz' .* already has a row"):
        read_features(upload("item,f / waltz,1 / WALTZ,2"), ["waltz"])
    answers = read_questionnaire(
        upload("participant,question,answer / p,age,30 / q,AGE,40 / P,years,2"), "pq"
    )
    assert set(read_questionnaire(upload("id,job / p,cook / q,Cook. / r,cook"))["job"]) == {"cook"}
    assert answers.fillna(0).to_dict() == {"age": {"p": 30, "q": 40}, "years": {"p": 2, "q": 0}}
