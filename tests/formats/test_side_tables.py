"""Features, excerpts' details and questionnaires: tables with a row for each excerpt or participant."""

import numpy as np
import pytest

from antiphon.errors import InputError
from antiphon.formats.details import read_details, typed_details
from antiphon.formats.feature_table import read_features
from antiphon.formats.questionnaire import read_questionnaire
from antiphon.workflows.load import with_details
from tests.formats.support import read, upload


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
        ("start (min:sec)", "1.30", 90),
        ("start (min:sec)", "90", 90),
        ("Begin Time - ss.msec", "90.000", 90),
        ("Begin Time - msec", "90000", 90),
        ("Start position (s)", "90", 90),
        ("start", "0 days 00:01:30", 90),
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


@pytest.mark.parametrize("first", ["", "id", "No."])
def test_the_numbers_of_rows_do_not_pass_for_ids(first):
    """They match every known id here, and the real ids all but one."""
    text = f"{first},participant,age / 1,3,30 / 2,1,10 / 3,7,70"
    assert read_questionnaire(upload(text), ["1", "2", "3"])["age"].to_dict() == {"3": 30, "1": 10, "7": 70}
    text = f"{first},song_id,bpm / 1,3,30 / 2,1,10 / 3,7,70"
    assert read_features(upload(text), ["1", "2", "3"])[0].loc["3", "bpm"] == 30


@pytest.mark.parametrize("counter", ["ID", "record_id", "responseid", "Antwort-ID"])
def test_a_forms_own_counter_does_not_pass_for_the_participant(counter):
    text, known = "{},{},age / 1,3,30 / 2,1,10 / 3,2,20", ["1", "2", "3"]
    assert read_questionnaire(upload(text.format(counter, "Participant number")), known)["age"]["3"] == 30
    with pytest.raises(InputError, match=f"'{counter}' and 'code' could each hold the ids"):
        read_questionnaire(upload(text.format(counter, "code")), known)
    assert read_questionnaire(upload(text.format("VP_ID", "order")), known)["age"]["3"] == 20
    assert read_details(upload(text.format("ID", "ranking")), known).columns["age"]["3"] == "20"


def test_a_start_under_another_name_is_not_passed_over_in_silence():
    assert "no excerpt is cut by 'chorus_start'" in read_details(upload("file,chorus_start / a,90")).notes[0]


def test_features_from_opensmile_in_python_and_from_praat():
    text = "file,start,end,f0 / a.wav,0 days,0 days 00:00:01.5,2 / b.wav,0 days,0 days 00:00:02,--undefined--"
    assert read_features(upload(text), ["a", "b"])[0].fillna(0).to_dict() == {"f0": {"a": 2, "b": 0}}


def test_numbered_rows_beside_a_column_of_an_unknown_name():
    with pytest.raises(InputError, match="the first column and 'code' could each hold the ids"):
        read_questionnaire(upload(",code,age / 1,3,30 / 2,1,10 / 3,2,20"), ["1", "2", "3"])
    form = "Timestamp,Your number,age / 9:00,13,30 / 9:05,11,10"
    assert read_questionnaire(upload(form), ["11", "13"])["age"].to_dict() == {"13": 30, "11": 10}


@pytest.mark.parametrize("cell", ["CONSENT_REVOKED", "DATA_EXPIRED", "-", "null", "N/a", "#REF!"])
def test_what_stands_for_no_value_is_no_group(cell):
    text = f"id,training / a,none / b,some / c,{cell}"
    for table in (read_questionnaire(upload(text)), typed_details(read_details(upload(text)).columns)):
        assert table["training"].dropna().to_dict() == {"a": "none", "b": "some"}


def answered(cells):
    rows = " / ".join(f"p{row},{cell}" for row, cell in enumerate(cells))
    return read_questionnaire(upload(f"Participant id,asked / {rows}"))["asked"].dropna().tolist()


@pytest.mark.parametrize("cell", ["CONSENT_REVOKED", "Prefer not to say", "-99", "999"])
def test_an_age_that_was_not_given_is_missing(cell):
    assert answered([*range(30, 40), cell]) == [*range(30, 40)]


@pytest.mark.parametrize(
    "cells", [["+", "-"], ["++", "o", "-"], ["x", "-"], [0, 5, 10, 99], [-9, 0, 2, 10], [-99, -40, 70]]
)
def test_answers_that_only_look_missing_count(cells):
    assert answered(cells) == cells


@pytest.mark.parametrize("code", [-1, -9, -99])
def test_a_lone_negative_on_a_slider_is_asked_about(code):
    with pytest.raises(InputError, match=f"line 4: {code} is the only negative number"):
        answered([10, 52, code])
    assert answered([10, 52, f"{code}.0"]) == [10, 52, code]


@pytest.mark.parametrize(
    "text",
    [
        "id,item,bpm / 1,Waltz,30 / 2,Jig,10 / 3,Reel,20",
        "stim,rank,bpm / 1,3,30 / 2,1,10 / 3,2,20",
        ",bpm / 1,30 / 2,10 / 3,20",
    ],
)
def test_ids_may_truly_count_from_one(text):
    assert read_features(upload(text), ["1", "2", "3"])[0]["bpm"].to_dict() == {"1": 30, "2": 10, "3": 20}


def test_a_feature_is_not_taken_for_the_ids():
    with pytest.raises(InputError, match="'id' and 'track' could each hold the ids"):
        read_features(upload("id,track,bpm / 1,3,30 / 2,1,10 / 3,2,20"), ["1", "2", "3"])
    assert list(read_features(upload("item,voices / x,2 / y,1"), ["1", "2"])[0].index) == ["x", "y"]


def test_a_gorilla_questionnaire_gives_each_answer_once():
    text = "Event Index,Participant Private ID,Question,Response Type,Key,Response / 1,7,,info,,BEGIN / "
    text += "2,7,musician,response,value,yes / 3,7,musician,response,quantised,1 / END OF FILE"
    assert read_questionnaire(upload(text)).to_dict() == {"musician": {"7": "yes"}}


def test_details_with_three_decimals_after_a_comma_are_numbers():
    dataset = with_details(read("winner,loser / x,y"), upload("item;roughness / x;1,250 / y;2,125"))
    assert dataset.details["roughness"].tolist() == [1.25, 2.125]


@pytest.mark.parametrize(
    "cell", ["[np.float32(0.5), np.float32(2.0)]", "tensor([[0.5, 2.]], device='cuda:0')"]
)
def test_a_vector_is_read_as_python_printed_it(cell):
    assert read_features(upload(f'item,e / x,"{cell}"'))[0].values.tolist() == [[0.5, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("item,e / x,[1. 2. ... 3. 4.]", "cut short"), ("x,0.5,0.1 / y,0.2,0.3", "no header")],
)
def test_features_that_lack_a_part_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_features(upload(text), ["x", "y"])
