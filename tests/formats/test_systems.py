"""Tables of systems: sources, ratings in each form, ABX trials, and webMUSHRA's files."""

import pytest

from antiphon.errors import InputError
from tests.formats.support import read

RATED = {("p", "x", "s", 4), ("p", "y", "s", 2.5), ("q", "x", "t", 5)}
WEBMUSHRA = "session_test_id,email,age,session_uuid,trial_id,"


def rated(dataset):
    table = dataset.judgements
    origins = [dataset.origins.get(item, (item, "")) for item in dataset.items]
    return {
        (table.participants[who], *origins[a], score)
        for who, a, score in zip(table.who, table.a, table.score, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("participant,system,source,score / p,x,s,4 / p,y,s,2.5 / q,x,t,5 / q,y,t,", {}),
        ("Listener;Condition;Item;Rating / p;x;s;4 / p;y;s;2,5 / q;x;t;5", {}),
        (
            "rater,voice,text,value / p,x,s,4 / p,y,s,2.5 / q,x,t,5",
            {"system": "voice", "source": "text", "score": "value"},
        ),
        ("participant,age,source,trial,x,y / p,31,s,1,4,2.5 / q,40,t,1,5,NA", {}),
        ("participant,source,x,y,loudness / p,s,4,2.5,1 / q,t,5,,2", {"score": "x,y"}),
        ("system,source,p,q,mos / x,s,4,,4 / y,s,2.5,,2.5 / x,t,,5,5", {}),
        ("system,source,p,q,mean / x,s,4,,4 / y,s,2.5,,2.5 / x,t,,5,5", {}),
        (
            f"{WEBMUSHRA}rating_stimulus,rating_score,rating_time,rating_comment / "
            "t,,3,p,Training,x,1,9, / t,,3,p,s,x,4,9, / t,,3,p,s,y,2.5,9,hiss / t,,3,q,t,x,5,9,",
            {},
        ),
        (
            f"{WEBMUSHRA}stimuli_rating,stimuli,rating_time / "
            't,,3,p,s," 4 ",x,9 / t,,3,p,s," 2.5 ",y,9 / t,,3,q,t," 5 ",x,9',
            {},
        ),
    ],
)
def test_ratings_read_alike_in_every_form(text, layout):
    assert rated(read(text, **layout)) == RATED


def between(items="{item}", people="pqrs"):
    rows = (
        f"{who},{group},{items.format(group=group, item=item)},{score}"
        for who, group in zip(people, ["felt", "seen"] * 2, strict=False)
        for score, item in enumerate("xy", 1)
    )
    return " / ".join(["listener,Condition,stimulus,rating", *rows])


def test_a_condition_that_divides_the_raters_is_no_system():
    found = read(between())
    assert found.items == ("x", "y") and "add --system Condition" in found.notes[0]
    assert found.judgements.conditions == {"p": "felt", "q": "seen", "r": "felt", "s": "seen"}
    for layout in ({"system": "condition"}, {"source": "stimulus"}):
        assert {origin.system for origin in read(between(), **layout).origins.values()} == {"felt", "seen"}
    assert read(between(people="pp"), split="condition").items == ("x", "y")


@pytest.mark.parametrize("text", [between("{group}_{item}"), between(people="pq")])
def test_a_condition_that_could_be_either_is_asked_about(text):
    with pytest.raises(InputError, match="--system stimulus or --system Condition"):
        read(text)
    assert not read(text, system="stimulus").origins


def test_webmushra_sessions_are_told_apart_and_bs1116_gives_difference_grades():
    header = "session_test_id,trial_id,rating_reference,rating_non_reference,"
    header += "rating_reference_score,rating_non_reference_score"
    dataset = read(f"{header} / t,s,reference,x,5,3.5 / t,s,reference,x,4,5")
    assert rated(dataset) == {("session1", "x", "s", -1.5), ("session2", "x", "s", 1)}


def test_a_system_may_be_named_like_a_detail_of_the_trial():
    assert read("participant,response time,first order,no filter / p,900,1,2").items == (
        "first order",
        "no filter",
    )


def test_a_bad_rating_is_named_by_its_line():
    for text in ("participant,system,score / p,x,4 / p,y,good", "participant,x,y / p,4,1 / q,3,good / r,2,2"):
        with pytest.raises(InputError, match="line 3: 'good'"):
            read(text)


@pytest.mark.parametrize(
    "text",
    [
        "participant,source,system_a,system_b,chosen / p,s,x,y,x / p,t,y,x,x",
        "judge,question_id,model_a,model_b,winner / p,s,x,y,model_a / q,s,x,y,model_a / p,t,y,x,model_b",
        "participant,item_a,item_b,chosen,system_a,system_b,source / p,1,2,1,x,y,s / p,3,4,4,y,x,t",
    ],
)
def test_comparisons_keep_their_sources(text):
    dataset = read(text)
    assert {dataset.origins[dataset.items[item]] for item in dataset.judgements.winner} == {
        ("x", "s"),
        ("x", "t"),
    }


def test_excerpts_that_cross_sentences_are_systems():
    dataset = read("participant,source,item_a,item_b,chosen / p,s,x,y,x / p,t,x,y,x / p,u,x,y,y")
    assert {origin.source for origin in dataset.origins.values()} == {"s", "t", "u"}
    assert "--source none" in dataset.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "participant,source,item_a,item_b,chosen / p,lab,x,y,x / q,web,x,y,y / r,app,x,y,y / r,web,x,y,y",
        "source,item_a,item_b,chosen / lab,x,y,x / web,x,y,y",
        "participant,source,item_a,item_b,chosen / p,lab,x,y,x / p,,x,y,y / p,web,x,y,y",
        "participant,question_id,item_a,item_b,chosen / p,1,x,y,x / p,2,x,y,y / p,3,x,y,y",
        "participant,source,system_a,system_b,chosen / p,web,x,y,x / q,web,x,y,y",
    ],
)
def test_a_source_that_is_something_else_changes_nothing(text):
    assert read(text).items == ("x", "y")


@pytest.mark.parametrize("names", ["A,B,C", "system_a,system_b,system_c", "System 1,System 2,System 3"])
def test_rated_systems_may_be_named_like_sides(names):
    expected = {("p", name, "s", score) for name, score in zip(names.split(","), (4, 2, 3), strict=True)}
    assert rated(read(f"participant,source,{names} / p,s,4,2,3")) == expected


def test_other_measures_beside_a_mos_are_not_listeners():
    dataset = read("system,source,mos,wer,pitch / x,s,4,0.1,200 / y,s,2.5,0.2,180")
    assert dataset.judgements.score.tolist() == [4, 2.5]


def test_abx_trials_are_not_comparisons():
    for text in (
        "system_a,system_b,correct / x,y,1 / x,y,0 / x,y,",
        "a,b,x,response,correct / u,v,a,a,yes / u,v,a,b,no",
    ):
        dataset = read(text)
        assert (dataset.dimensions, dataset.judgements.correct[dataset.judgements.abx].tolist()) == (
            (),
            [1, 0],
        )


@pytest.mark.parametrize(
    "text",
    [
        "participant,system,source,score / p,x,s,2 / p,y,s,3.5 / q,x,t,1 / q,y,t,",
        "participant,source,x,y / p,s,2,3.5 / q,t,1,",
    ],
)
def test_a_scale_of_ratings_runs_from_worst_to_best(text):
    found = read(text, scale="5..1")
    assert rated(found) == RATED and any("1 counts as 5" in note for note in found.notes)
    assert rated(read(text, scale="1..5")) == rated(read(text))
    with pytest.raises(InputError, match=r"rating 3\.5 is not between 3 and 1"):
        read(text, scale="3..1")


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser / x,y",
        "player1,player2,win1,win2 / x,y,2,1",
        ",x,y / x,0,2 / y,1,0",
        "system_a,system_b,correct / x,y,1",
    ],
)
def test_a_scale_is_refused_where_it_would_do_nothing(text):
    with pytest.raises(InputError, match="--scale is for grades or ratings"):
        read(text, scale="5..1")


def test_an_export_for_analysis_describes_its_excerpts_and_participants():
    text = (
        "participant,dimension,item_a,item_b,chosen,simulated,a_votes,b_votes,a_ms,b_ms,participant_age / "
        "p,joy,x,y,x,FALSE,7,8,1,2,31 / q,joy,z,x,x,FALSE,,7,3,4,40"
    )
    found = read(text)
    assert found.comparisons["chosen"].tolist() == ["x", "x"]
    assert found.details.dropna().to_dict() == {"votes": {"x": 7, "y": 8}}
    assert found.questionnaire.to_dict() == {"age": {"p": 31, "q": 40}}
    assert read(text, split="participant_age").dimensions == ("joy/31", "joy/40")


def test_a_marked_reference_goes_before_one_that_is_named_so():
    text = "participant,system,source,score,is_reference / p,natural,s,100,{} / p,original,s,40,FALSE"
    assert [read(text.format(mark)).reference for mark in ("TRUE", "FALSE")] == ["natural", "original"]


def test_a_condition_is_not_named_twice():
    rows = (f"{who},joy/{group},x,y,1,{group}" for who, group in zip("pqrs", "abab", strict=True))
    text = " / ".join(["observer,scene,condition_A,condition_B,is_A_selected,condition", *rows])
    assert read(text).dimensions == ("joy/a", "joy/b")


def test_an_exported_rating_is_never_a_code_for_no_answer():
    rows = (f"p,joy,x{score},{score},FALSE" for score in (-1, 20, 50, 80))
    found = read(" / ".join(["participant,dimension,item,score,simulated", *rows]))
    assert found.judgements.score.tolist() == [-1, 20, 50, 80]


def test_an_export_without_its_participants_still_rates_excerpts():
    text = "dimension,item,score,simulated,condition / joy,x,1,FALSE,felt / joy,y,2,FALSE,seen"
    assert read(text).items == ("x", "y")


def with_a_last_rating(last):
    rows = [f"p{row},{'xy'[row % 2]},{row % 5 + 1}" for row in range(40)]
    return " / ".join(["participant,system,score", *rows, f"q,x,{last}"])


@pytest.mark.parametrize("code", [-77, -66, -98, 88])
def test_other_codes_for_no_answer_are_missing(code):
    assert len(read(with_a_last_rating(code)).judgements) == 40


@pytest.mark.parametrize("slip", [9, 55, -5])
def test_a_rating_far_off_the_scale_is_refused_unless_the_scale_has_it(slip):
    with pytest.raises(InputError, match=f"line 42: the rating {slip} is far off"):
        read(with_a_last_rating(slip))
    assert read(with_a_last_rating(slip), scale="-5..55").judgements.score[-1] == slip


@pytest.mark.parametrize("name", ["sentence_code", "song_id"])
def test_a_kind_of_content_does_not_go_before_the_source(name):
    rows = [f"{who},{system},k{n % 3},s{n},{n % 5 + 1}" for who in "pq" for system in "xy" for n in range(9)]
    dataset = read(" / ".join([f"participant,system,content,{name},score", *rows]))
    assert len({origin.source for origin in dataset.origins.values()}) == 9


def test_a_code_within_the_given_scale_is_a_rating():
    assert read(with_a_last_rating(-66), scale="-100..100").judgements.score[-1] == -66


@pytest.mark.parametrize("ratings", [[1, 2, 5, 4, 3] * 2 + [9], [1, 2, 5, 4, 3] * 6 + [40, 50, 60, 70]])
def test_too_few_ratings_or_too_many_high_ones_show_no_short_scale(ratings):
    rows = (f"p{row},x,{rating}" for row, rating in enumerate(ratings))
    assert read(" / ".join(["participant,system,score", *rows])).judgements.score.tolist() == ratings
