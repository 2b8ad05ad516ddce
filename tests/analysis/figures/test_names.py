import json
from dataclasses import replace

import pytest

from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.names import Names
from antiphon.analysis.figures.overview import overview
from tests.analysis.made_up import listened

SYMPHONIES = [
    f"Beethoven - Symphony No. {number} in C minor - {movement}. Allegro (Karajan, Berliner Philharmoniker)"
    for number, movement in ((5, "I"), (5, "IV"), (7, "I"), (9, "I"))
]


def test_a_short_name_keeps_what_tells_it_from_the_others_even_if_they_are_not_shown():
    names = Names([*SYMPHONIES, "Für Elise"])
    assert names.short(SYMPHONIES, 22) == [
        "Beethoven…No. 5…I…",
        "Beethoven…No. 5…IV…",
        "Beethoven…No. 7 in C…",
        "Beethoven…No. 9 in C…",
    ]
    assert names.short([SYMPHONIES[1], "Für Elise"], 22) == ["Beethoven…No. 5…IV…", "Für Elise"]


@pytest.mark.parametrize(
    "items",
    [
        [f"{'a' * 60}{number}{'b' * 60}" for number in range(12)],
        [f"5f3a{number:020x}" for number in range(20)],
        [f"交響曲第五番ハ短調運命第{number}楽章アレグロコンブリオ" for number in "一二三"],
        [f"LudwigVanBeethovenSymphonyNo{number}AllegroConBrio" for number in (1, 11, 111)],
        [f"codec_listening_test_opus_{rate}kbps_stereo_castanets" for rate in (6, 16, 160)],
    ],
)
def test_names_of_any_make_stay_short_and_apart(items):
    short = Names(items).short(items, 16)
    assert len(set(short)) == len(items)
    assert max(map(len, short)) <= 16


def test_a_name_that_begins_another_and_titles_that_repeat():
    takes = ["Symphony number five in C minor", "Symphony number five in C minor live in Vienna"]
    assert Names(takes).short(takes, 16) == ["Symphony…minor", "Symphony…live…"]
    names = Names("abcd", {"a": "Prelude", "b": "Prelude", "c": "Fugue"})
    assert names.short("abcd", 20) == ["Prelude · a", "Prelude · b", "Fugue", "d"]


def test_every_figure_tells_excerpts_and_participants_apart():
    dataset = listened(people=4, answers=8, names=["w", "x", "y", "z"])
    people = tuple(f"Listening test, second cohort, seat {seat}, in the large booth" for seat in range(4))
    judgements = replace(dataset.judgements, participants=people)
    dataset = replace(dataset, judgements=judgements, titles=dict(zip("wxyz", SYMPHONIES, strict=True)))
    found = []
    for chart in (block for block in overview(dataset) if isinstance(block, Chart)):
        spec = json.loads(chart.spec())
        found += [trace["text"] for trace in spec["data"] if trace.get("mode") == "text"]
        found += [spec["layout"][axis]["ticktext"] for axis in spec["layout"].get("meta", ())]
        found += spec["layout"].get("meta", {}).values()
    assert len(found) >= 10
    assert all(len(set(labels)) == 4 and min(map(len, labels)) > 1 for labels in found)
