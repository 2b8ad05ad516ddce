"""Ties, grades, counts and the values that a user says mean A, B and a tie."""

import numpy as np
import pytest

from antiphon.errors import InputError
from antiphon.formats.comparisons import read_comparisons
from antiphon.formats.layout import Layout
from tests.formats.support import read, ties, wins


def grades(values, title="grade", **layout):
    rows = " / ".join(f"x,y,{value}" for value in values.split(" "))
    return read(f"item_a,item_b,{title} / {rows}", **layout).judgements.grade.tolist()


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("left,right,winner,count / x,y,left,45 / y,x,left,15 / x,y,tie,340 / x,y,right,0", {}),
        ("item_a,item_b,chosen,Weight / x,y,x,45.0 / x,y,y,15 / x,y,same,340", {}),
        ("item_a,item_b,chosen,n / x,y,x,45 / x,y,y,15 / x,y,tie,340", {}),
        (",item_a,item_b,grade,Freq / 1,x,y,-1,45 / 2,x,y,1,15 / 3,x,y,0,340", {}),
        ("item_a,item_b,chosen,k / x,y,x,45 / x,y,y,15 / x,y,=,340", {"count": "k"}),
        ("item_a,item_b,chosen,tie,count / x,y,x,no,45 / x,y,y,,15 / x,y,,yes,300 / x,y,x,TRUE,40", {}),
        ("winner,loser,count,draw / x,y,45,0 / y,x,15,0 / y,x,340,1", {}),
        ("winner,loser,result,count / x,y,win,45 / y,x,win,15 / y,x,Draw,340", {}),
        ("a,b,n_a,n_b,num_ties,neither / x,y,45,15,300,40", {}),
        ("winner,loser,wins,ties / x,y,45,340 / y,x,15,0", {}),
        ("player1,player2,win1,tie,win2 / x,y,45,340,15", {}),
        ("field1,field2,win1,tie,win2,win1.adj,win2.adj / y,x,15,340,45,185,215", {}),
        ("a,b,wins_a,wins_b,No preference,count / x,y,45,15,340,400", {}),
        ("model_a,model_b,wins,ties,losses / x,y,45,340,15", {}),
        ("a,b,winner,tie_flag,count / x,y,x,0,45 / x,y,y,0,15 / x,y,x,1,340", {}),
        ("a,b,winner,Equal,count / x,y,x,0,45 / x,y,y,0,15 / x,y,,1,340", {}),
        ("a,b,winner,no_pref,n / x,y,x,no,45 / x,y,y,no,15 / x,y,NA,yes,340", {}),
        ("a,b,winner,both_good,both_bad,n / x,y,x,0,0,45 / x,y,y,0,0,15 / x,y,,1,0,300 / x,y,,0,1,40", {}),
        ("a,b,winner,tie,both_bad,n / x,y,x,0,0,45 / x,y,y,0,0,15 / x,y,,1,0,300 / x,y,,0,1,40", {}),
        ("a,b,wins_a,wins_b,tie_flag,weight / x,y,1,0,0,45 / x,y,0,1,0,15 / x,y,0,0,1,340", {}),
        ("a,b,wins_a,wins_b,ties,tie_flag / x,y,45,15,340,1", {}),
        ("winner,loser,tie_flag,count / x,y,0,45 / y,x,0,15 / y,x,1,340", {}),
        ("a,b,a_wins,b_wins,draws,weight / x,y,9,3,68,5", {}),
    ],
)
def test_counted_wins_and_ties_stay_as_they_are(text, layout):
    dataset = read(text, **layout)
    assert (wins(dataset), ties(dataset)) == ({("x", "y"): 45, ("y", "x"): 15}, 340)
    assert dataset.judgements.scale == "ties"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("left,right,winner,weight / x,y,left,1 / x,y,right,0.5", "line 3: 0.5 .* cannot weight"),
        ("winner,loser,count / x,y,-2", "line 2: -2 .* not a count"),
        ("winner,loser,count / x,y,2 / y,x,", "line 3: 'count' has no count"),
        ("winner,loser,count / x,y,1 / y,x,2 / x,z,3 / y,z,4", "--count count.*--count none"),
        ("winner,loser,n_responses / x,y,10 / y,x,2", "--count n_responses"),
        ("listener,winner,loser,n_votes / p,x,y,10 / p,y,x,2 / q,x,y,7", "--count n_votes"),
        ("winner,loser,vote_count,genre / x,y,10,pop / x,y,2,jazz", "--count vote_count"),
        ("listener,winner,loser,sample_weight / p,x,y,2 / p,y,x,3", "--count sample_weight"),
        ("listener,winner,loser,weight / p,x,y,70 / p,y,x,70 / q,x,y,82", "--count weight"),
        ("listener,winner,loser,frequency / p,x,y,440 / p,y,x,880", "--count frequency.*--count none"),
    ],
)
def test_a_doubtful_count_is_refused_with_a_way_out(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
    assert len(read(text, count="none").judgements) == text.count(" / ")


@pytest.mark.parametrize("text", ["a,b,win1,win2 / x,y,2.5,1", ",x,y / x,0,2.5 / y,1,0"])
def test_half_a_win_on_one_side_is_not_a_tie(text):
    with pytest.raises(InputError, match="line 2: half a win"):
        read(text)


@pytest.mark.parametrize(
    ("values", "choice"),
    [
        ("0 1 2 9", "a=0,b=1,tie=2,blank=9"),
        ("0 2 1.0 null", "A=0, tie=1, B=2"),
        ("1 2 0 NA", "12"),
        ("F ['j'] space None", "a=f,b=j,tie=space"),
        ("z . 0 ", "a=f a=z b=. tie=0"),
        ("-1 1 0 -99", {"a": -1, "b": [1, 2], "tie": 0, "blank": -99}),
        ("b a tie skipped", {"a": "b", "b": "a"}),
        ("Links Rechts Weiß_nicht ", "a=links,b=rechts,tie=weiß nicht"),
    ],
)
def test_a_user_says_which_values_mean_what(values, choice):
    assert grades(values, "response", choice=choice) == [-1, 1, 0]


@pytest.mark.parametrize("values", ["0 1 2", "1 2 3", "f j", "-1 0 1"])
def test_no_meaning_is_suggested_for_unknown_values(values):
    with pytest.raises(InputError, match=r"A \('item_a'\).*a=VALUE,b=VALUE,tie=VALUE") as error:
        grades(values, "response")
    assert "--choice 12" not in str(error.value)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("a=f", "values that mean a and b"),
        ("left=f,right=j", "values that mean a and b"),
        ("a=f,b=F", "two meanings"),
        ("a=f,b=j,tie=", "empty cell is always a missing answer"),
        ("a=f,b=k", "line 3: the choice 'j'"),
        ("fj", "can be read as"),
    ],
)
def test_faulty_meanings(choice, message):
    with pytest.raises(InputError, match=message):
        grades("f j", "response", choice=choice)


@pytest.mark.parametrize(
    ("values", "scale", "expected"),
    [
        ("-3 +2 0 NA 1.0", None, [-3, 2, 0, 1]),
        ("1 2 3", "-3..3", [1, 2, 3]),
        ("1 4 6", "1..7", [-3, 0, 2]),
        ("1 4 6", "7..1", [3, 0, -2]),
        ("1 2 3 5", "1-5", [-2, -1, 0, 2]),
        ("1 3 4 6", (1, 6), [-3, -1, 1, 3]),
        ("-100 -34 -1 0 33 67", "-100..100", [-3, -2, -1, 0, 1, 3]),
        ("0 0.5 0.6 0.8", "0..1", [-3, 0, 1, 2]),
    ],
)
def test_grades(values, scale, expected):
    assert grades(values, scale=scale) == expected


@pytest.mark.parametrize("values", ["1 4 7", "1 2 3", "0 1", "-40 2", "-0.5 1"])
def test_another_scale_is_never_taken_for_seven_points(values):
    with pytest.raises(InputError, match=r"does not show its scale.*--scale"):
        grades(values)


def test_a_grade_off_its_scale_is_named():
    with pytest.raises(InputError, match="line 3: the grade '0' is not between 1 and 7"):
        grades("1 0", "rating", grade="rating", scale="1..7")


def test_grades_beside_choices():
    head = "item_a,item_b,chosen,grade / "
    assert read(head + "x,y,y,2 / x,y,,0").judgements.grade.tolist() == [2, 0]
    assert read(head + "x,y,x,9 / x,y,y,10").judgements.grade.tolist() == [-1, 1]
    assert read("a,b,response,grade / x,y,A,9 / x,y,B,10").judgements.grade.tolist() == [-1, 1]
    with pytest.raises(InputError, match="line 2: 'chosen' and 'grade' disagree"):
        read(head + "x,y,x,2 / x,y,y,-1")


@pytest.mark.parametrize(("a", "b"), [("c1+r1", "c2 + r2"), ("c1,r1", "c2,r2"), (["c1", "r1"], ["c2", "r2"])])
def test_two_columns_name_an_excerpt(a, b):
    text = "c1,r1,c2,r2,selected / aac,32,aac,64,2 / original,,aac,64,1"
    assert wins(read(text, item_a=a, item_b=b)) == {("aac_64", "aac_32"): 1, ("original", "aac_64"): 1}
    with pytest.raises(InputError, match=r"--item-a c1\+r1 --item-b c2\+r2"):
        read(text)
    with pytest.raises(InputError, match=r"--item-a sound1\+r1"):
        read(text.replace("c1", "sound1").replace("c2", "sound2"))


@pytest.mark.parametrize(
    ("name", "layout", "scale", "answers", "tied"),
    [
        ("likability/comparisons.csv", {}, "graded", 1365, None),
        ("soundfields/comparisons.csv", {"split": "source"}, "ties", 560, 0.23),
        ("llmfao/comparisons.csv", {}, "ties", 8931, 0.39),
        ("musav/ties.csv", {"chosen": "raw"}, "ties", 1923, 1),
    ],
)
def test_published_ties_and_grades(real_data, name, layout, scale, answers, tied):
    found = read_comparisons(real_data / name, Layout(**layout)).judgements
    assert (found.scale, len(found)) == (scale, answers)
    assert tied is None or round(np.mean(found.grade == 0), 2) == tied


@pytest.mark.parametrize("column", ["Anzahl", "size", "responses", "vote_count"])
def test_a_tally_is_known_by_its_shape(column):
    text = f"left,right,winner,{column},note / x,y,left,40,sure / x,y,right,2, / y,z,left,7,"
    with pytest.raises(InputError, match=f"--count {column}"):
        read(text)
    assert wins(read(text, count=column))["x", "y"] == 40


def test_one_listeners_times_are_no_tally():
    assert wins(read("winner,loser,took / x,y,900 / x,y,750 / y,z,810 / z,y,1200")).total() == 4


@pytest.mark.parametrize(
    ("column", "tied"),
    [("no_pref", 1), ("Number of ties", 1), ("same_genre", 0), ("both_heard", 0), ("tie_rate", 0)],
)
def test_only_a_column_of_ties_adds_ties(column, tied):
    assert ties(read(f"a,b,wins_a,wins_b,{column} / x,y,3,1,1")) == tied


def test_a_failed_lookup_is_no_excerpt():
    with pytest.raises(InputError, match="line 2: 'loser' is #N/A"):
        read("winner,loser / x,#N/A / x,y")


def test_the_length_of_a_session_is_no_count():
    assert wins(read("listener,winner,loser,n_trials / p,x,y,2 / p,y,x,2 / q,x,y,1")).total() == 3


@pytest.mark.parametrize(
    "text", ["a,b,winner,same / x,y,x,1 / x,z,z,0", "a,b,wins_a,wins_b,neutral / x,y,1,1,6"]
)
def test_a_column_that_may_hold_ties_is_named(text):
    dataset = read(text)
    assert (wins(dataset).total(), ties(dataset)) == (2, 0)
    assert any("was not used" in note for note in dataset.notes)


def test_a_whole_number_written_as_a_float_is_the_same_excerpt():
    text = "c1,r1,c2,r2,selected / aac,32.0,aac,64,2 / original,,aac,32,1 / aac,64.0,aac,32,1"
    assert wins(read(text, item_a="c1+r1", item_b="c2+r2")) == {
        ("aac_64", "aac_32"): 2,
        ("original", "aac_32"): 1,
    }
    assert wins(read("winner,loser / 1.0,2 / 2.0,1 / 1.05,1")) == {
        ("1", "2"): 1,
        ("2", "1"): 1,
        ("1.05", "1"): 1,
    }


@pytest.mark.parametrize(
    ("text", "layout", "scores"),
    [
        ("system,score,count / x,5,3 / x,1,1 / y,2,2 / y,3,0", {}, [1, 2, 2, 5, 5, 5]),
        ("listener,system,score,k / p,x,5,2 / p,y,1,1", {"count": "k"}, [1, 5, 5]),
        ("system,score,count / x,5,3 / x,1,1 / y,2,2", {"count": "none"}, [1, 2, 5]),
        ("system,score,n_votes / x,5,3 / x,1,1 / y,2,2", {}, [1, 2, 2, 5, 5, 5]),
        ("system,score,n / x,80,20 / y,40,20", {}, [40, 80]),
        ("system,mos,count / x,4.5,20 / x,3,20 / y,2,20", {}, [2, 3, 4.5]),
    ],
)
def test_a_tally_of_ratings_is_counted_and_a_table_of_means_is_not(text, layout, scores):
    assert sorted(read(text, **layout).judgements.score) == scores


@pytest.mark.parametrize(
    "text",
    [
        "n,system,score / 1,x,5 / 2,x,4 / 3,y,2 / 4,y,3",
        "system,lab,score,n / x,one,4,20 / x,two,5,24 / y,one,2,20",
        "system,frequency,score / x,440,5 / x,880,4 / y,440,2",
        "system,rating,n_ratings / x,5,3 / x,4,7 / y,2,2",
        "system,score,n / x,7,10 / x,9,10 / y,4,10",
        "system,score,freq / x,80,440 / x,72,880 / y,40,440",
    ],
)
def test_a_column_that_may_not_count_ratings_is_asked_about(text):
    with pytest.raises(InputError, match="--count none"):
        read(text)


def test_a_running_record_beside_single_answers_is_no_tally():
    assert wins(read("a,b,is_a_selected,wins,losses / x,y,1,5,2 / x,y,0,3,1", count="none")).total() == 2
