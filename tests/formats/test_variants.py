import re
from itertools import permutations

import pytest

from antiphon.errors import InputError
from tests.formats.support import read, wins

VARIANTS = [(system, kbps) for system in ("opus", "aac", "mp3", "usac") for kbps in (32, 64)] * 2


def table(column, cell, *, header="system_a,{0}_a,system_b,{0}_b,take,chosen"):
    """`cell` makes a side's value from its system, its bitrate and the sentence."""
    rows = [
        f"{a},{cell(a, x, sentence)},{b},{cell(b, y, sentence)},s{sentence},{a}"
        for sentence in range(3)
        for (a, x), (b, y) in permutations(VARIANTS, 2)
        if a != b
    ]
    return " / ".join([header.format(column), *rows])


def bitrate(system, kbps, sentence):
    return kbps


def remarks(text, **layout):
    return [note for note in read(text, **layout).notes if "pooled over" in note]


@pytest.mark.parametrize("command", ["rank", "fit"])
def test_pooled_bitrates_are_remarked_on_with_options_that_work(antiphon, tmp_path, command):
    file = tmp_path / "codecs.csv"
    file.write_text(table("kbps", bitrate).replace(" / ", "\n"))
    [options] = re.findall(r"keep those apart, add (.*)\.", antiphon(command, file).err)
    assert options == "--item-a system_a+kbps_a --item-b system_b+kbps_b"
    apart = antiphon(command, file, *options.split())
    assert apart.code == 0, apart.err
    assert "opus_32" in apart.out and "pooled over" not in apart.err


@pytest.mark.parametrize("column", ["kbps", "bandwidth", "sample_rate"])
@pytest.mark.parametrize("source", [None, "take"])
def test_any_setting_that_divides_an_item_is_remarked_on(column, source):
    [remark] = remarks(table(column, bitrate), source=source)
    assert f"system_a+{column}_a" in remark


def test_settings_beside_files_and_their_systems():
    text = "source,file_a,system_a,kbps_a,file_b,system_b,kbps_b,chosen"
    text += " / s,w,opus,32,x,aac,32,A / s,y,opus,64,x,aac,32,B"
    assert "--item-a system_a+kbps_a" in remarks(text)[0]


def test_settings_beside_winners_and_losers():
    text = table("kbps", bitrate, header="winner,winner_{0},loser,loser_{0},take,note")
    assert "--winner winner+winner_kbps --loser loser+loser_kbps" in remarks(text)[0]


def test_a_setting_that_both_sides_share_is_one_to_split_by():
    text = table("kbps", lambda system, kbps, sentence: 32 << sentence)
    assert "--split kbps_a" in remarks(text)[0]
    assert not remarks(text, split="kbps_a")


def test_a_split_in_use_is_not_displaced():
    text = "lab,item_a,kbps_a,item_b,kbps_b,chosen / x,opus,32,aac,32,A / x,opus,64,aac,64,B"
    assert "add --split lab+kbps_a" in remarks(text, split="lab", count="none")[0]
    assert not remarks(text, split="lab+kbps_a", count="none")
    pwcmp = "scene,item_a,kbps_a,item_b,kbps_b,is_a_selected / x,opus,32,aac,32,1 / x,opus,64,aac,64,0"
    assert "add --split scene+kbps_a" in remarks(pwcmp, count="none")[0]


def test_sides_are_not_taken_for_winners_and_losers_of_another_name():
    text = table("kbps", bitrate, header="best,{0}_a,worst,{0}_b,take,note")
    assert not remarks(text, winner="best", loser="worst")


def test_columns_about_the_participant_get_no_remark():
    rows = ["p,opus,aac,A,de,en", "q,opus,aac,B,fr,en"] * 4
    assert not remarks(" / ".join(["participant,item_a,item_b,chosen,L1,L2", *rows]))


@pytest.mark.parametrize(
    ("column", "cell", "source"),
    [
        ("kbps", lambda system, kbps, sentence: len(system), None),
        ("kbps", lambda system, kbps, sentence: "", None),
        ("filename", lambda system, kbps, sentence: f"{system}{sentence}", None),
        ("render", lambda system, kbps, sentence: f"{system}/{sentence}.wav", None),
        ("passage", lambda system, kbps, sentence: sentence, None),
        ("uid", lambda system, kbps, sentence: f"{system}{sentence}", "take"),
        ("plays", bitrate, None),
        ("familiarity", bitrate, None),
    ],
)
def test_sources_files_constants_and_answers_get_no_remark(column, cell, source):
    assert not remarks(table(column, cell), source=source)


def test_the_first_of_two_columns_names_the_choice_where_it_can():
    layout = {"item_a": "system_a+kbps_a", "item_b": "system_b+kbps_b"}
    text = "system_a,kbps_a,system_b,kbps_b,chosen / opus,32,aac,64,AAC / opus,32,opus,64,"
    assert wins(read(text + "opus_64", **layout)) == {("aac_64", "opus_32"): 1, ("opus_64", "opus_32"): 1}
    with pytest.raises(InputError, match="line 3"):
        read(text + "opus", **layout)
