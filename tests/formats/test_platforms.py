"""Results in the shape that other tools save them."""

import pytest

from antiphon.errors import InputError
from antiphon.formats.questionnaire import read_questionnaire
from tests.formats.support import read, scores, ties, upload, wins

MTURK = (
    "HITId,Title,WorkerId,AssignmentStatus,Input.answer,Input.audio1_url,Input.audio2_url,{},Approve,Reject"
)
WEBMUSHRA = "session_test_id,{},trial_id,choice_reference,choice_non_reference,choice_answer,choice_time"


def mturk(columns, a, b, tie):
    return (
        f"{MTURK.format(columns)} / H,T,w1,Approved,B,x,y,{a} / H,T,w1,Submitted,A,z,y,{b},x, / "
        f"H,T,w2,Approved,A,x,z,{tie} / H,T,w3,Rejected,A,x,y,{b} / H,T,w4,Submitted,A,x,y,{b},,Too fast"
    )


def form(pressed):
    buttons = ",".join(f'""{name}"":{str(name == pressed).lower()}' for name in ("A", "B", "same"))
    return f'"[{{""better"":{{{buttons}}},""comments"":""fine""}}]"'


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (mturk("Answer.choice", "A", "B", "Tie"), {}),
        (mturk("Answer.comments,Answer.category.label", ",Audio A", "ok,Audio B", ",No preference"), {}),
        (
            mturk("Answer.A.on,Answer.B.on,Answer.same.on", "true,false,false", "false,true,false", ",,true"),
            {},
        ),
        (mturk("Answer.taskAnswers", form("A"), form("B"), form("same")), {}),
        (
            mturk("Answer.q1,Answer.q2", "1,9", "2,9", "3,9"),
            {"chosen": "Answer.q1", "choice": "a=1,b=2,tie=3"},
        ),
        (
            "INPUT:audio_left,INPUT:audio_right,OUTPUT:result,GOLDEN:result,ASSIGNMENT:worker_id,"
            "ASSIGNMENT:status / x,y,LEFT,,w1,APPROVED / z,y,RIGHT,,w1,APPROVED"
            " / x,noise,LEFT,LEFT,w1,APPROVED"
            " / ,,,,, / x,z,SAME,,w2,SUBMITTED / x,y,RIGHT,,w3,REJECTED".replace(",", "\t"),
            {},
        ),
        ("worker,left,right,label / w1,x,y,x / w1,z,y,y / w2,x,z,tie", {}),
        ("judge,model_a,model_b,winner / w1,x,y,model_a / w1,z,y,model_b / w2,x,z,tie (bothbad)", {}),
        (
            "id,judge,model_a,model_b,response_a,response_b,winner_model_a,winner_model_b,winner_tie / "
            "7,w1,x,y,hi,ho,1,0,0 / 8,w1,z,y,hi,ho,0,1,0 / 9,w2,x,z,hi,ho,0,0,1",
            {},
        ),
        (
            "trial_type,run_id,stimulus,left_sound,right_sound,response / preload,w1,,,,null / "
            "html-button-response,w1,<p>?</p>,x,y,0 / html-button-response,w1,<p>?</p>,z,y,2 / "
            "html-button-response,w2,<p>?</p>,x,z,1 / html-button-response,w2,<p>?</p>,x,z,null",
            {"choice": "a=0,tie=1,b=2"},
        ),
        (
            "stimL,stimR,welcome.keys,resp.keys,resp.rt,trials.resp.keys,participant, / ,,space,,,,w1, / "
            "x,y,,left,1,left,w1, / z,y,,right,1,right,w1, / x,z,,down,1,down,w2, / x,z,,None,,None,w2,",
            {"choice": "a=left,b=right,tie=down"},
        ),
        (
            WEBMUSHRA.format("name") + " / t,w1,one,x,y,correct,9 / t,w1,one,z,y,incorrect,9 / "
            "t,w2,one,x,z,undecided,9 / t,w2,one,x,y,unknown,9",
            {},
        ),
        (
            "subject,a,b,choice,status,excluded / w1,x,y,a,APPROVED,FALSE / w1,z,y,b,APPROVED, / "
            "w2,x,z,same,AWAITING REVIEW,0 / w3,x,y,b,RETURNED,FALSE / w4,x,y,b,APPROVED,TRUE",
            {},
        ),
    ],
)
def test_every_tool_gives_the_same_answers(text, layout):
    dataset = read(text, **layout)
    assert (wins(dataset), ties(dataset)) == ({("x", "y"): 1, ("y", "z"): 1}, 1)
    assert dataset.participants == ("w1", "w2")


def test_rejected_rows_are_counted_in_a_note():
    notes = read(mturk("Answer.choice", "A", "B", "Tie")).notes
    assert "'AssignmentStatus' marks as 'Rejected' were set aside: 1." in notes[0]


def test_jspsych_buttons_are_not_taken_to_start_at_one():
    with pytest.raises(InputError, match="Say which values"):
        read("trial_type,a,b,response / audio-button-response,x,y,1 / audio-button-response,x,y,2")


def test_webmushra_sessions_without_names_are_told_apart():
    rows = [f"t,{age},one,reference,{name},correct,9" for age in (30, 30, 41) for name in ("C1", "C2")]
    dataset = read(" / ".join([WEBMUSHRA.format("age"), *rows]))
    assert dataset.judgements.who.tolist() == [0, 0, 1, 1, 2, 2]
    assert not dataset.judgements.sides_known.any()


@pytest.mark.parametrize("import_ids", [" / " + ",".join(['"{""ImportId"":""QID1""}"'] * 7), ""])
@pytest.mark.parametrize(
    ("real", "preview", "yes", "no"), ["0110", ("IP Address", "Survey Preview", True, False)]
)
def test_qualtrics(import_ids, real, preview, yes, no):
    text = (
        "StartDate,Status,Progress,Finished,ResponseId,Q1,Q2 / "
        f"Start Date,Response Type,Progress,Finished,Response ID,Participant,Years of lessons?{import_ids} / "
        f"2026-01-05,{preview},100,{yes},R_0,p1,99 / 2026-01-05,{real},50,{no},R_1,p1, / "
        f"2026-01-05,{real},100,{yes},R_2,p1,3 / 2026-01-05,{real},0,{no},R_3,, / "
        f"2026-01-05,{real},90,{no},R_4,p2,12"
    )
    answers = read_questionnaire(upload(text), ["p1", "p2"])
    assert answers.select_dtypes("number").to_dict() == {"Q2": {"p1": 3, "p2": 12}}


@pytest.mark.parametrize("keys", ["al", "br"])
def test_two_keys_are_not_both_taken_for_one_side(keys):
    with pytest.raises(InputError, match="Say which values mean A"):
        read(f"sound1,sound2,key_resp.keys / x,y,{keys[0]} / y,z,{keys[1]}")


def test_jspsychs_space_bar_is_an_answer():
    rows = " / ".join(f'audio-keyboard-response,x,y,"{key}"' for key in ("f", " ", "null", "[]"))
    dataset = read(f"trial_type,sound1,sound2,response / {rows}", choice="a=f,b=j,tie=space")
    assert dataset.judgements.grade.tolist() == [-1, 0]


def test_jspsychs_first_button_is_never_taken_for_a_tie():
    rows = " / ".join(f"html-button-response,x,y,{button}" for button in "012")
    with pytest.raises(InputError, match="numbers its buttons from 0"):
        read(f"trial_type,sound1,sound2,response / {rows}", choice="12")


@pytest.mark.parametrize(
    ("column", "kept", "void"),
    [
        ("is_rejected", "0", "1"),
        ("exclude", "keep", "drop"),
        ("exclude", "nein", "ja"),
        ("exclude_participant", "0", "1"),
        ("valid", "TRUE", "FALSE"),
        ("invalid", "", "too fast"),
        ("exclusion", "not excluded", "hearing loss"),
        ("was_cancelled", "False", "True"),
        ("review", "approved", "rejected"),
        ("Status", "included", "excluded"),
        ("Status", "APPROVED", "SCREENED OUT"),
        *(("Status", "16", code) for code in ("1", "2", "8", "9", "12", "17", "40")),
        ("Status", "Offline", "Offline Survey Preview"),
        ("Status", "Imported", "Imported Spam"),
    ],
)
def test_only_void_rows_are_set_aside(column, kept, void):
    dataset = read(f"StartDate,ResponseId,winner,loser,{column} / t,R_1,x,y,{kept} / t,R_2,y,x,{void}")
    assert wins(dataset) == {("x", "y"): 1}


@pytest.mark.parametrize("unanswered", ["", " / x,z,,"])
def test_a_column_of_rejected_excerpts_voids_nothing(unanswered):
    dataset = read(f"stima,stimb,chosen,rejected / u,v,u,v / v,w,v,w{unanswered}")
    assert wins(dataset) == {("u", "v"): 1, ("v", "w"): 1}


def test_qualtrics_respondents_who_each_had_one_pair():
    text = (
        "StartDate,ResponseId,item_a,item_b,Q1 / Start Date,Response ID,item_a,item_b,Which? / "
        "2026-01-05,R_1,x,y,A / 2026-01-05,R_2,y,z,B"
    )
    assert read(text, chosen="Q1").participants == ("R_1", "R_2")


@pytest.mark.parametrize(
    ("columns", "practice", "real"),
    [
        ("task", "Training", "test"),
        ("block_type", "familiarisation", "test"),
        ("condition", "practice", "main"),
        ("phase", "practice_1", "main"),
        ("practice_trial", "TRUE", "FALSE"),
        ("pracLoop.thisN,TRIALS.THISN", "0,", ",0"),
        ("StartDate,ResponseId,DistributionChannel", "1,R1,preview", "1,R2,anonymous"),
    ],
)
def test_practice_and_previews_do_not_count(columns, practice, real):
    dataset = read(f"subject,a,b,choice,{columns} / p,x,y,B,{practice} / p,x,y,A,{real}")
    assert wins(dataset) == {("x", "y"): 1} and "set aside: 1" in str(dataset.notes)


def test_a_training_page_of_webmushra_has_no_choices_that_count():
    rows = "t,p,training,x,y,incorrect,1 / t,p,one,x,y,correct,1"
    assert wins(read(f"{WEBMUSHRA.format('name')} / {rows}")) == {("x", "y"): 1}


def test_gorilla_may_leave_the_type_of_response_empty():
    rows = "1,content_web_audio,,AUDIO STARTED,x,y / 1,response_button_text,,A,x,y"
    assert wins(read(f"Participant Private ID,Zone Type,Response Type,Response,a,b / {rows}")) == {
        ("x", "y"): 1
    }


def test_a_survey_of_jspsych_gives_its_only_answer():
    assert wins(read('trial_type,a,b,response / survey-multi-choice,x,y,"{""Q0"":""B""}"')) == {("y", "x"): 1}


def test_a_column_of_ties_may_say_tie():
    assert ties(read("a,b,winner,tie / x,y,x, / x,y,,tie")) == 1


def test_a_label_may_go_on_after_its_word_of_the_scale():
    rows = "w,x,Excellent - Completely natural speech / w,y,Poor - Mostly unnatural speech"
    assert read(f"WorkerId,Input.system,Answer.natural.label / {rows}").judgements.score.tolist() == [5, 2]


def test_a_condition_called_training_counts():
    assert len(read("subject,a,b,choice,condition / p,x,y,B,training / p,x,y,A,control").judgements) == 2


def test_an_outcome_beside_the_winner_marks_ties():
    dataset = read("item_a,item_b,winner,outcome / x,y,x,win / x,y,y,tie")
    assert (wins(dataset), ties(dataset)) == ({("x", "y"): 1}, 1)


def test_jspsych_may_save_the_pair_as_a_list():
    text = 'trial_type,condition,stimulus,response / html-keyboard,,Hi,0 / audio-pair,1,"[""x"",""y""]",1'
    assert wins(read(text, choice="a=0,b=1")) == {("y", "x"): 1}


def test_the_grids_of_limesurvey_are_sources():
    dataset = read("id,submitdate,lastpage,S1[x],S1[y],S2[x],S2[y] / 1,2026-01-05,2,1,5,2,4")
    assert scores(dataset).to_dict() == {"x/S1": 1, "y/S1": 5, "x/S2": 2, "y/S2": 4}


def test_a_column_that_is_named_as_the_answer_voids_no_row():
    assert wins(read("a,b,keep / x,y,0 / x,y,1", chosen="keep", choice="01")) == {
        ("x", "y"): 1,
        ("y", "x"): 1,
    }
    assert len(read("subject,valid,invalid / p,5,2 / q,0,4").judgements) == 4


def test_a_result_that_says_same_is_no_tie_beside_a_choice():
    assert ties(read("item_a,item_b,chosen,result / x,y,x,same / x,y,y,different")) == 0


def test_jspsych_may_rate_a_listed_pair():
    text = 'trial_type,subject,system,stimulus,response / audio-slider-response,p,x,"[""ref"",""x""]",70'
    assert scores(read(text)).tolist() == [70]


def test_buttons_with_meanings_are_never_read_as_ratings():
    with pytest.raises(InputError, match="Comparisons need"):
        read("subject,system,response / p,x and y,0 / p,y and z,1", choice="a=0,b=1")


def test_practice_is_no_dimension():
    dataset = read("subject,task,a,b,choice / p,practice,u,v,A / p,loud,x,y,A", dimension="task")
    assert dataset.dimensions == ("loud",)


@pytest.mark.parametrize("column", ["exclude", "rejected"])
def test_a_reason_for_excluding_may_repeat_another_column(column):
    dataset = read(f"kind,item_a,item_b,chosen,{column} / catch,u,v,u,catch / main,u,w,u,")
    assert wins(dataset) == {("u", "w"): 1}
