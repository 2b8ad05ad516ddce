"""One set of ratings, as spreadsheets and other tools save it, gives the same ratings."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from antiphon.errors import InputError
from tests.formats.support import read, wins

SYSTEMS, PEOPLE = ["base", "natural", "ours"], ["p0", "p1", "p2"]
LONG = pd.DataFrame(
    [(who, system, source) for who in PEOPLE for source in ("u1", "u2") for system in SYSTEMS],
    columns=["participant", "system", "source"],
).assign(score=[1, 5, 3, 2, 4, 4, 2, 5, 3, 1, 5, 2, 3, 4, 4, 2, 5, 3])
RATED = Counter(LONG.itertuples(index=False, name=None))
WIDE = LONG.pivot(index=["participant", "source"], columns="system", values="score").reset_index()
BY_LISTENER = LONG.pivot(index=["system", "source"], columns="participant", values="score").reset_index()
WORDS = np.array(["", "Bad", "Poor", "Fair", "Good", "Excellent"])
FILES = LONG.system + "_" + LONG.source + ".wav"
MEAN, SD = BY_LISTENER[PEOPLE].mean(axis=1), BY_LISTENER[PEOPLE].std(axis=1)


def csv(*frames, below=""):
    return pd.concat([frame.astype(object) for frame in frames]).to_csv(index=False) + below


def rows(*records):
    return pd.DataFrame(records)


def ratings(dataset, dimension=None):
    table = dataset.judgements
    return Counter(
        (table.participants[who], *dataset.origins[dataset.items[a]], score)
        for who, a, score, facet in zip(table.who, table.a, table.score, table.facet, strict=True)
        if dimension in (None, table.facets[facet].name)
    )


def answered(name):
    return LONG.rename(columns={"score": name})


def gorilla(prefix, kind, answer, other):
    names = {
        "participant": "Participant Private ID",
        "system": f"{prefix}system",
        "source": f"{prefix}source",
    }
    trials = answered("Response").rename(columns=names)
    events = trials.assign(**{kind: other, "Response": 1})
    return csv(events, trials.assign(**{kind: answer}), below="END OF FILE\n")


SAVED = {
    "rows of statistics": csv(WIDE, below="\nMean,,1.83,4.67,3.17\nSD,,0.7,0.5,0.7\nN,,6,6,6\n"),
    "a mean for each system": csv(
        BY_LISTENER.head(2), rows({"system": "base", "source": "Mittelwert", "p0": 1.5}), BY_LISTENER[2:]
    ),
    "a mean as a last system": csv(BY_LISTENER, below="Average,,3.17,3,3.5\n"),
    "columns of statistics": csv(BY_LISTENER.assign(MOS=MEAN, SE=SD, n=3, **{"95% CI": SD})),
    "labels": csv(LONG.assign(score=LONG.score.astype(str) + " - " + WORDS[LONG.score])),
    "labelled ends": csv(WIDE.replace({5: "Excellent (5)", 1: "Bad (1)"})),
    "words in a wide table": csv(WIDE.assign(**{system: WORDS[WIDE[system]] for system in SYSTEMS})),
    "a word about the listener": csv(WIDE.assign(English="Good")),
    "words about the listener": csv(WIDE.assign(English="Good", connection="Poor")),
    "hours of practice": csv(LONG.assign(practice=LONG.participant.str[1])),
    "words": csv(LONG.assign(score=WORDS[LONG.score])),
    **{f"the code {code}": csv(LONG, LONG.head(2).assign(score=code)) for code in (-1, -9, -99, 99, 999)},
    "a code in a wide table": csv(WIDE, below="p9,u1,-99,-99,-99\n"),
    "files as sources": csv(LONG.drop(columns="source").assign(file=FILES)),
    "folders as systems": csv(LONG.drop(columns="source").assign(stimulus=FILES.str.replace("_", "/"))),
    "a flag for practice": csv(LONG.head(2).assign(practice=True), LONG.assign(practice=False)),
    "a phase of practice": csv(LONG.head(2).assign(phase="Practice"), LONG.assign(phase="test")),
    "a scale that goes with the source": csv(
        LONG.assign(scale=np.where(LONG.source == "u1", "major", "minor"))
    ),
    "people who practise": csv(LONG.assign(practice=LONG.participant == "p0")),
    "jsPsych": csv(
        rows({"trial_type": "html-button-response", "response": 0, "participant": "p0", "system": "ours"}),
        answered("response").assign(trial_type="audio-slider-response", rt=900),
        rows({"trial_type": "survey-text", "response": '{"age":"31"}', "participant": "p2"}),
    ),
    "PsychoPy": csv(
        rows({"participant": "p0", "frameRate": 60}),
        answered("slider.response").assign(**{"slider.rt": 1.2, "trials.thisN": range(18), "frameRate": 60}),
    ),
    "Gorilla's zones": gorilla("", "Zone Type", "response_slider_endValue", "content_web_audio"),
    "Gorilla's types": gorilla("Spreadsheet: ", "Response Type", "response", "info"),
    "MTurk": csv(
        LONG.set_axis(["WorkerId", "Input.system", "Input.sentence", "Answer.rating"], axis=1).assign(
            Reward=1
        )
    ),
    "P.808": csv(
        pd.DataFrame(
            {"workerid": LONG.participant, "file": "https://example.org/" + FILES, "short_file_name": FILES}
        ).assign(vote=LONG.score, condition_num=LONG.system)
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_ratings_are_the_same_however_they_were_saved(form):
    assert ratings(read(SAVED[form])) == RATED


def test_the_votes_for_a_clip_are_not_taken_for_listeners():
    votes = BY_LISTENER[PEOPLE].set_axis(["vote_1", "vote_2", "vote_3"], axis=1)
    names = BY_LISTENER.system + "_" + BY_LISTENER.source + ".wav"
    clips = votes.assign(short_file_name=names, n=3, MOS=MEAN, std=SD, **{"95%CI": SD})
    found = ratings(read(csv(clips.assign(condition_num=BY_LISTENER.system))))
    assert found == Counter(("everyone", *rest) for _, *rest in RATED)
    assert len(read(csv(clips)).items) == 6


@pytest.mark.parametrize("tool", ["Google Forms", "Qualtrics"])
def test_the_grids_of_a_form_are_sources(tool):
    grids = LONG.pivot(index="participant", columns=["source", "system"], values="score")
    if tool == "Qualtrics":
        labels = "Start Date,Response ID,Age," + ",".join(f"Rate these - {system}" for _, system in grids)
        titles = [f"{source.replace('u', 'Q')}_{SYSTEMS.index(system)}" for source, system in grids]
        header = f"StartDate,ResponseId,Q9,{','.join(titles)}\n{labels}\n"
    else:
        header = f"Timestamp,Name,Age,{','.join(f'Sentence {u[1]} [{system}]' for u, system in grids)}\n"
    text = header + "".join(
        f"2024-01-01,{who},31,{','.join(map(str, own))}\n" for who, own in grids.iterrows()
    )
    found = ratings(read(text))
    assert len({who for who, *_ in found}) == 3
    assert Counter((system, source[-1], score) for _, system, source, score in found) == Counter(
        (system, source[-1], score) for _, system, source, score in RATED
    )


def test_each_row_of_a_form_with_pairs_is_a_participant():
    dataset = read("Timestamp,Better? [harp vs oboe] / 2024-01-01,harp / 2024-01-01,oboe")
    assert (len(dataset.participants), len(wins(dataset))) == (2, 2)


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (csv(LONG.assign(question="naturalness"), LONG.assign(question="effort", score=1)), {}),
        (csv(answered("naturalness").assign(similarity=1)), {}),
        (csv(answered("naturalness").assign(warmth=1)), {"score": "naturalness,warmth"}),
    ],
)
def test_ratings_on_two_scales_are_not_pooled(text, layout):
    assert ratings(read(text, **layout), "naturalness") == RATED


def test_comparisons_on_two_questions_are_not_pooled():
    text = "question,winner,loser / {},x,y / {},y,x"
    assert set(read(text.format("warmer", "louder")).dimensions) == {"warmer", "louder"}
    assert read(text.format("warmer", "louder"), dimension="none").dimensions == ("preference",)
    assert read(text.format("Q1", "Q2")).dimensions == ("preference",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (csv(WIDE.assign(Alter=[31, 31, 45, 45, 27, 27])), "'Alter' seems not to be on the scale"),
        (csv(BY_LISTENER.assign(Schnitt=MEAN)), "'Schnitt' seems not to be on the scale"),
        (
            csv(answered("Note").assign(participant=LONG.index // 6).rename(columns={"participant": "vp"})),
            "--participant-column",
        ),
        ("participant,system,score / p,x,4-May / p,y,3", "'4-May' in column 'score' is not a number"),
        ('[{"system": "x", "score": 4},\n{"system": "y", "score": 2}]', "is JSON"),
    ],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("participant,standard,SE,anchor / p,99,60,0 / q,100,71,9", [99, 60, 0, 100, 71, 9]),
        ("system,Max,SE / ours,4,5 / average,2,1", [4, 5, 2, 1]),
        ("participant,x,y / SD,-1,2 / N,0,1 / Max,3,4", [-1, 2, 0, 1, 3, 4]),
        ("participant,x,y / AB,1,2 / MW,3,4 / SD,5,1", [1, 2, 3, 4, 5, 1]),
        ("participant,source,x,y / p,media,3,4 / p,count,1,2 / p,news,2,5", [3, 4, 1, 2, 2, 5]),
        ("participant,system,score / p,ref,99 / p,anchor,2 / q,ref,99 / q,anchor,8", [99, 2, 99, 8]),
        ("participant,practice,x,y / a,y,1,3 / b,n,1,3 / c,n,1,3 / d,n,1,3 / e,n,1,3", [1, 3] * 5),
    ],
)
def test_ratings_that_only_look_like_codes_or_statistics_count(text, scores):
    assert read(text).judgements.score.tolist() == scores


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("participant,x,y / a,80.0,20.0 / b,-1.0,35.0", "-1 in 'x', 'y' was counted"),
        ("participant,system,score / a,x,8 / a,y,0 / b,x,-1", "-1 in 'score' was counted"),
        ("participant,x,y / a,8,0 / b,-1,3", "-1 in 'x', 'y' was counted"),
        ("participant,x,y / a,5,1 / b,99,3", "99 in 'x', 'y' was counted"),
        (
            "participant,x,y / a,5,1 / b,4,2 / c,4,2 / Mean,4,2",
            "'Mean' in column 'participant' was read as a",
        ),
    ],
)
def test_what_counts_although_it_looks_like_a_code_or_a_mean_is_remarked_on(text, remark):
    [note] = [note for note in read(text).notes if not note.startswith("Read as ratings")]
    assert remark in note


def test_minus_one_on_a_scale_around_zero_needs_no_remark():
    assert "was counted" not in " ".join(read("participant,x,y / a,-1,0 / b,1,2").notes)


def test_a_mean_over_all_sources_is_no_listener():
    found = read(
        "participant,source,x,y / a,1,50,20 / a,2,41,20 / b,1,40,11 / b,2,47,15 / Mean,all,44.5,16.5"
    )
    assert found.judgements.participants == ("a", "b")


@pytest.mark.parametrize("name", ["mean", "SD", "N", "CI", "training"])
def test_a_system_that_is_named_like_a_statistic_does_not_vanish(name):
    text = csv(WIDE.rename(columns={"base": name}))
    with pytest.raises(InputError, match=f"--score {name},natural,ours"):
        read(text)
    assert len(read(text, score=f"{name},natural,ours").judgements) == 18


WEBMUSHRA = pd.DataFrame(
    {"session_test_id": "t", "name": "Anna", "age": LONG.participant.str[1] + "0"}
).assign(
    trial_id=LONG.source.replace("u1", "restraining"), rating_stimulus=LONG.system, rating_score=LONG.score
)


@pytest.mark.parametrize("typed", [{}, {"age": 30}])
def test_webmushra_listeners_who_typed_one_name_stay_apart(typed):
    dataset = read(csv(WEBMUSHRA.assign(**typed)))
    assert (len(dataset.participants), len(dataset.judgements)) == (3, 18)


@pytest.mark.parametrize("name", [LONG.participant, ""])
def test_webmushra_listeners_are_found_after_another_program_saved_the_file(name):
    text = WEBMUSHRA.assign(name=name).iloc[:, ::-1].to_csv()
    assert len(read(text).participants) == 3


def test_webmushra_sessions_cannot_be_found_in_sorted_rows():
    with pytest.raises(InputError, match="no longer in their order"):
        read(csv(WEBMUSHRA.assign(age=30).sort_values(["trial_id", "rating_stimulus"])))
