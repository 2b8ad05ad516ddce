import pytest

from antiphon.errors import InputError, LimitError
from antiphon.formats.comparisons import read_comparisons
from antiphon.formats.tables import Upload
from tests.formats.support import read, ties, wins

WINS = {("x", "y"): 2, ("y", "x"): 1, ("z", "y"): 1}


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("item_a,item_b,chosen / x,y,x / y,x,X / x,y,y / y,z,z", {}),
        ("Item A,Item B,Choice / x,y,A / y,x,b / x,y,B / y,z,B", {}),
        ("left,right,response / x,y,left / y,x,Right / x,y,right / y,z,right", {}),
        ("response,left,right / left,x,y / right,y,x / right,x,y / right,y,z", {}),
        ("stimulus1,stimulus2,answer / x,y,1 / y,x,2.0 / x,y,2 / y,z,2", {}),
        ("condition_A,condition_B,is_A_selected / x,y,1 / y,x,0 / x,y,0 / y,z,0", {}),
        ("item_a,item_b,chosen / x,y,0 / y,x,1 / x,y,1 / y,z,1", {"choice": "01"}),
        ("u,v,w / x,y,x / y,x,x / x,y,y / y,z,z", {"item_a": "U", "item_b": "v", "chosen": "w"}),
        ("winner,loser / x,y / x,y / y,x / z,y", {}),
        ("good,bad / x,y / x,y / y,x / z,y", {"winner": "good", "loser": "bad"}),
        ("winner,loser,count / x,y,2 / y,x,1 / z,y,1", {}),
        ("player1,player2,win1,win2 / x,y,2,1 / y,z,0,1", {}),
        (",x,y,z / x,-,2,0 / y,1,-,0 / z,,1,-", {}),
        ("x,y,z,item / 0,2,0,x / 1,0,0,y / 0,1,0,z", {}),
        ("x,y,z / x,0,2,0 / y,1,0,0 / z,0,1,0", {}),
        ("beats,z,x,y,Total / x,0,X,2,2 / y,0,1,X,1 / z,X,0,1,1 / Total,0,1,3,4", {}),
    ],
)
def test_every_layout_gives_the_same_wins(text, layout):
    dataset = read(text, **layout)
    assert wins(dataset) == WINS
    assert dataset.items == ("x", "y", "z")


def test_a_stack_of_matrices_keeps_its_participants():
    dataset = read("listener,item,x,y / p,x,0,1 / p,y,0,0 / q,x,0,0 / q,y,2,0")
    assert dataset.comparisons[["participant", "chosen"]].values.tolist() == [
        ["p", "x"],
        ["q", "y"],
        ["q", "y"],
    ]


def test_sides_do_not_give_the_winner_away_when_they_are_unknown():
    dataset = read("winner,loser / x,y / y,x")
    assert not dataset.judgements.sides_known.any()
    assert list(dataset.comparisons.item_a) == ["x", "x"]


def test_ids_stay_text():
    dataset = read("participant,item_a,item_b,chosen / 04,007,NA,NA / 4,7,007,007")
    assert (dataset.items, dataset.participants) == (("007", "7", "NA"), ("04", "4"))
    assert wins(dataset) == {("NA", "007"): 1, ("007", "7"): 1}


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("item_a,item_b,chosen / 2,1,1 / 1,2,2", ["id", "12"]),
        ("item_a,item_b,chosen / B,A,A / A,B,B", ["id", "ab"]),
        ("item_a,item_b,chosen / x,y,0 / y,z,1", ["10", "01"]),
    ],
)
def test_where_two_readings_fit_it_says_so(text, readings):
    with pytest.raises(InputError, match=f"--choice {readings[0]}.*--choice {readings[1]}"):
        read(text)
    assert wins(read(text, choice=readings[0])) != wins(read(text, choice=readings[1]))


def test_ties_are_kept_and_a_blank_is_not_one():
    dataset = read("item_a,item_b,chosen / x,y,x / x,y,Tie / x,y,same / x,y, / x,x,x")
    assert wins(dataset) == {("x", "y"): 1}
    assert (ties(dataset), dataset.judgements.scale) == (2, "ties")
    assert "2 of 5 comparisons (blank answers: 1; pairs of an excerpt with itself: 1)" in dataset.notes[-1]


@pytest.mark.parametrize("text", ["player1,player2,win1,win2 / x,y,2.5,1.5", ",x,y / x,0,2.5 / y,1.5,0"])
def test_half_wins_are_a_tie(text):
    dataset = read(text)
    assert wins(dataset) == {("x", "y"): 2, ("y", "x"): 1}
    assert ties(dataset) == 1


def test_letter_case_is_merged_unless_it_matters():
    text = "dimension,item_a,item_b,chosen / arousal,x,y,x / Arousal,X,y,y / arousal,x,y,x"
    assert (read(text).items, read(text).dimensions) == (("x", "y"), ("arousal",))
    assert read(text, match_case=True).items == ("X", "x", "y")
    assert read("winner,loser / x,X").items == ("X", "x")


def test_splitting():
    text = "observer,scene,condition_A,condition_B,is_A_selected / p,hall,x,y,1 / p,car,x,y,0"
    assert read(text).dimensions == ("car", "hall")
    assert read(text, split="none").dimensions == ("preference",)
    assert read("dimension,room,winner,loser / warmth,hall,x,y", split="Room").dimensions == ("warmth/hall",)


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        ("item_a,item_b,chosen / x,y,x / x,y,y / x,y,z", {}, "line 4: the choice 'z' between 'x' and 'y'"),
        ("item_a,item_b,chosen / x,y,x / x,,x", {}, "line 3: 'item_b' is empty"),
        ("participant,winner,loser / p,x,y / ,x,y", {}, "line 3: 'participant' is empty"),
        ("item_a,item_b,rt / x,y,3", {}, "--chosen"),
        ("one,two / x,y", {}, "has the columns 'one', 'two'"),
        ("winner,loser / x,y", {"split": "room"}, "no column 'room'"),
        ("item_a,item_b,chosen / x,y,", {}, "no answered comparison .blank answers: 1"),
        (",x,y / x,0,0.7 / y,0.3,0", {}, "line 2: 0.7 .* not a count"),
    ],
)
def test_faults_are_named(text, layout, message):
    with pytest.raises(InputError, match=message):
        read(text, **layout)


def test_a_huge_count_is_refused_before_it_is_expanded():
    with pytest.raises(LimitError):
        read("player1,player2,win1,win2 / x,y,1e15,1")


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("envirosound/comparisons.csv", (4884, 12, 74)),
        ("musav/comparisons.csv", (10492, 2089, 21)),
        ("formats/pwcmp.csv", (131, 7, 2)),
    ],
)
def test_published_files(real_data, name, counts):
    dataset = read_comparisons(real_data / name)
    assert (len(dataset.comparisons), len(dataset.items), len(dataset.participants)) == counts


def test_simulated_listeners_stay_marked_and_apart():
    assert read("winner,loser,simulated / x,y,TRUE").cohort.simulated
    assert not read("winner,loser,simulated / x,y,FALSE").cohort.simulated
    with pytest.raises(InputError, match="line 3: simulated listeners and people are mixed"):
        read("winner,loser,simulated / x,y,TRUE / x,y,FALSE")


@pytest.mark.parametrize(
    ("row", "chosen"),
    [
        ("x,y,ArrowRight", "y"),
        ("audio/x.wav,audio/y.wav,y", "audio/y.wav"),
        ("007,012,12", "012"),
        ("x.wav,x.mp3,x.mp3", "x.mp3"),
    ],
)
def test_a_choice_as_other_programs_write_it(row, chosen):
    dataset = read_comparisons(Upload("t.csv", f"item_a,item_b,chosen\n{row}\n".encode()))
    assert list(dataset.comparisons["chosen"]) == [chosen]


@pytest.mark.parametrize("row", ["c.wav,a.wav,a", "x.wav,x.mp3,x"])
def test_a_choice_that_could_mean_either_excerpt_is_refused(row):
    with pytest.raises(InputError, match="choice"):
        read_comparisons(Upload("t.csv", f"item_a,item_b,chosen\n{row}\n".encode()))
