"""Several comparisons in one row."""

import pytest

from antiphon.errors import InputError
from tests.formats.support import read, ties, wins


def mturk(inputs, answers, first="A,B,A", second="B,same,"):
    def numbered(names):
        return ",".join(name.format(number) for number in (1, 2, 3) for name in names.split())

    return (
        f"HITId,WorkerId,AssignmentStatus,{numbered(inputs)},Answer.response,{numbered(answers)} / "
        f"H,w1,Approved,x,y,z,y,x,z,B,{first} / H,w2,Submitted,y,x,z,x,,,B,{second} / "
        f"H,w3,Rejected,y,x,y,z,z,x,B,{first}"
    )


def qualtrics(names, questions, *rows):
    ids = ",".join(['"{""ImportId"":""QID1""}"'] * (names.count(",") + 4))
    answers = " / ".join(f"2026-01-05,0,w{number},{row}" for number, row in enumerate(rows, 1))
    return (
        f"StartDate,Status,ResponseId,{names} / Start Date,Response Type,Response ID,{questions} / {ids} / "
        f"{answers} / 2026-01-05,1,preview,{rows[0]}"
    )


SIDES = "Input.audio_a_{0} Input.audio_b_{0}"
THREE = {"choice": "a=1,b=2,tie=3"}


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (mturk(SIDES, "Answer.choice_{}"), {}),
        (mturk("Input.url{0}_left Input.url{0}_right", "Answer.q{}"), {}),
        (
            mturk("Input.ref{0} Input.new{0}", "Answer.q{}"),
            {"item_a": "Input.ref", "item_b": "Input.new"},
        ),
        (mturk("Input.{0}_a Input.{0}_b", "Answer.{}_better"), {}),
        (mturk("Input.audio_{0}_1 Input.audio_{0}_2", "Answer.pair{}", "1,2,1", "2,3,"), THREE),
        (mturk("Input.audio1_{0} Input.audio2_{0}", "Answer.pair{}", "1,2,1", "2,3,"), THREE),
        (
            mturk(SIDES, "Answer.sure{0} Answer.warm{0}", "9,A,9,B,9,A", "9,B,9,same,,"),
            {"chosen": "Answer.warm"},
        ),
        (
            mturk(
                SIDES,
                "Answer.q{0}.A Answer.q{0}.B Answer.q{0}.same",
                "true,false,false,false,true,false,true,false,false",
                "false,true,false,false,false,true,false,false,false",
            ),
            {},
        ),
        (
            qualtrics(
                "Q1,Q2,1_Q5,2_Q5,3_Q5,item_a_1,item_b_1,item_a_2,item_b_2,item_a_3,item_b_3",
                "Consent,Age,Warmer?,Warmer?,Warmer?,,,,,,",
                "1,30,1,2,1,x,y,z,y,x,z",
                "1,40,2,3,,y,x,z,x,,",
            ),
            THREE,
        ),
        (
            qualtrics(
                "Q1,Q2,Q3,Q4,Q4_DO,draw",
                "1. Which is warmer? x vs y,2. Which is warmer? z vs. y,3. Which is warmer? x vs z,"
                "x vs z - Display Order,Display Order,Enter the prize draw?",
                "x,y,x,1|2,2|1,yes",
                "x,,No preference,1|2,1|2,yes",
            ),
            {},
        ),
        (qualtrics("x_vs_y,z_vs_y,x_vs_z,x_vs_z_DO", "Warmer?,Warmer?,Warmer?,", "1,2,1,", "1,,3,"), THREE),
        ("participant,x vs y,z vs y,x vs z / w1,A,B,A / w2,A,,tie", {}),
    ],
)
def test_every_pair_of_a_row_is_read(text, layout):
    dataset = read(text, **layout)
    assert (wins(dataset), ties(dataset)) == ({("x", "y"): 2, ("y", "z"): 1, ("x", "z"): 1}, 1)
    assert list(dataset.comparisons.participant) == ["w1"] * 3 + ["w2"] * 2
    assert set(dataset.comparisons.dimension) == {"preference"}


def test_the_rest_of_a_title_is_the_dimension_and_cells_may_be_grades():
    dataset = read("participant,warmth: x vs y,Speed [y vs x] / p,1,6", scale="1..7")
    assert list(dataset.comparisons.dimension) == ["warmth", "Speed"]
    assert list(dataset.judgements.grade) == [-3, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (mturk(SIDES, "Answer.choice_{}", second="B,C,"), "line 3: the choice 'C' between 'z' and 'x'"),
        (mturk(SIDES, "Answer.choice_1{}"), "does not say which answer belongs to which"),
        ("clip_1_1,clip_1_2,clip_2_1,clip_2_2,choice_1,choice_2 / w,x,y,z,A,B", "which answer belongs"),
        (qualtrics("Q1,Q2", "Warmer?,Warmer?", "1,2"), "does not say which two excerpts.*'harp vs oboe'"),
        (qualtrics("Q1_1,Q1_2,Q2_1,Q2_2", "a,b,c,d", "1,2,1,2"), "does not say which two excerpts"),
        (qualtrics("Q1,Q2", "1: Clip A vs Clip B,2: Clip A vs Clip B", "1,2"), "which two excerpts"),
    ],
)
def test_what_is_missing_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "winner", "loser"),
    [
        ("item_a,item_b,chosen,f1_a,f1_b,f2_a,f2_b,rt1,rt2,major vs minor / x,y,x,1,2,3,4,5,6,7", "x", "y"),
        ("url_a,url_b,choice,major vs minor / x,y,A,1", "x", "y"),
        (",s1_a,s1_b,s2_a,s2_b / s1_a,0,1,0,0 / s1_b,0,0,0,0 / s2_a,0,0,0,0 / s2_b,0,0,0,0", "s1_a", "s1_b"),
    ],
)
def test_other_tables_with_such_names_stay_as_they_are(text, winner, loser):
    assert wins(read(text)) == {(winner, loser): 1}


@pytest.mark.parametrize(
    "title",
    [
        "Compare {} vs {}",
        "Warmer? ({} vs {})",
        "Warmer？（{} vs {}）",
        "Which is warmer, {} vs. {}?",
        "Hear {} vs {} and pick",
        "Try {} vs {}.",
        "Which of the 2 is warmer, {} vs {}",
    ],
)
def test_words_round_the_pair_are_no_part_of_its_names(title):
    pairs = [("old harp", "oboe"), ("old harp", "tuba"), ("oboe", "tuba")]
    titles = ",".join(f'"{title.format(*pair)}"' for pair in pairs)
    dataset = read(f"Timestamp,{titles} / 1,A,A,A")
    assert wins(dataset) == dict.fromkeys(pairs, 1) and set(dataset.comparisons.dimension) == {"preference"}


@pytest.mark.parametrize(
    "titles",
    [
        "Q1 x vs y,Q2 x vs z",
        "Q2 x vs y,Q4 x vs z",
        "q02_x_vs_y,q01_x_vs_z",
        "Q1.1 x vs y,Q1.2 x vs z",
        "1. x vs y,2. x vs z",
        "pair1_x_vs_y,pair2_x_vs_z",
        "Compare x vs y,x vs z",
        "x vs y,Q7 Please compare x vs z",
    ],
)
def test_the_number_of_a_question_and_an_instruction_are_no_part_of_a_name(titles):
    dataset = read(f"Timestamp,{titles} / 1,A,A")
    assert wins(dataset) == {("x", "y"): 1, ("x", "z"): 1}
    assert set(dataset.comparisons.dimension) == {"preference"}


def test_questions_may_repeat_a_pair_of_names_but_not_of_sides():
    assert wins(read("Timestamp,Q1 x vs y,Q2 x vs y / 1,A,A")) == {("x", "y"): 2}
    with pytest.raises(InputError):
        read("Timestamp,Q1 Clip A vs Clip B,Q2 Clip A vs Clip B / 1,A,A")


@pytest.mark.parametrize("numbers", [("Frage 3", "Frage 4"), ("q2", "q3"), ("1.1", "1.2"), ("00", "01")])
def test_a_number_under_any_name_goes_if_the_pairs_then_meet(numbers):
    assert wins(read("Timestamp,{} x vs y,{} y vs z / 1,A,A".format(*numbers))) == {
        ("x", "y"): 1,
        ("y", "z"): 1,
    }


def test_words_before_the_pair_may_be_its_question():
    titles = [f'"{word}, {pair}"' for word in ("Warmer", "Louder") for pair in ("x vs y", "y vs z")]
    dataset = read(f"Timestamp,{','.join(titles)} / 1,A,A,A,A")
    assert wins(dataset) == {("x", "y"): 2, ("y", "z"): 2}
    assert set(dataset.comparisons.dimension) == {"Warmer", "Louder"}


@pytest.mark.parametrize(
    "titles",
    [
        ("big x vs x", "big y vs y"),
        ("5.1 surround vs stereo", "2.1 stereo vs surround"),
        ("q0 vorbis vs wav", "q5 vorbis vs wav"),
        ("q4 vorbis vs mp3", "q5 vorbis vs mp3"),
        ("1. Violin vs 2. Violin", "2. Violin vs Viola"),
        ("64 mp3 vs aac", "128 aac vs mp3"),
        ("1 voice vs voice", "2 voice vs choir"),
        ("32 kbps vs original", "64 kbps vs original"),
        ("song 1 dry vs song 1 wet", "song 2 wet vs song 2 dry"),
        ("Q1 mp3 vs Q5 mp3", "Q5 mp3 vs original"),
        ("bass x vs y", "grand y vs x"),
        ("ours vs x 2", "x vs y 2"),
        ("gt vs ours small", "tuned ours vs base"),
        ("our model vs x (32k)", "our model vs y (64k)"),
    ],
)
def test_names_of_several_words_stay_whole(titles):
    assert set(wins(read(f"Timestamp,{','.join(titles)} / 1,A,A"))) == {
        tuple(t.split(" vs ")) for t in titles
    }


@pytest.mark.parametrize("row", ["Clip A,Clip B", "Left,Right", "Sample A,Sample B"])
def test_answers_that_look_like_names_of_columns_are_no_header(row):
    for text in (
        qualtrics("Q1,Q2", "x vs y,y vs z", row, row),
        f"Timestamp,x vs y,y vs z / 1,{row} / 2,{row}",
    ):
        assert wins(read(text)) == {("x", "y"): 2, ("z", "y"): 2}


def test_a_question_that_was_seen_and_not_answered_is_blank():
    assert wins(read(qualtrics("Q1,Q2", "x vs y,y vs z", "1,2", "-99,2"))) == {("x", "y"): 1, ("z", "y"): 2}


def test_places_in_a_ranking_are_not_taken_for_ratings():
    text = qualtrics("Q1_1,Q1_2,Q1_3", "Rank - x,Rank - y,Rank - z", "1,2,3", "1,3,2", "1,2,3")
    with pytest.raises(InputError, match=r"as a ranking does. If 1 is the best, add --scale 3\.\.1"):
        read(text)
    assert read(text, scale="3..1").judgements.score.tolist() == [3, 2, 1, 3, 1, 2, 3, 2, 1]


def test_ratings_with_gaps_are_no_ranking():
    assert len(read("subject,x,y,z / a,1,2,3 / b,2,1,3 / c,3,1,2 / d,5,,4").judgements) == 11


def test_a_third_excerpt_beside_numbered_pairs_and_their_answers_is_passed_over():
    columns = ",".join(f"{name}_{n}" for n in (1, 2) for name in ("item_a", "item_b", "item_c", "choice"))
    assert wins(read(f"{columns} / x,y,z,A,y,z,x,A")) == {("x", "y"): 1, ("y", "z"): 1}
