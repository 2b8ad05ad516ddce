from itertools import combinations

import pytest

from antiphon.formats.tables import Upload, read_table
from antiphon.formats.text import decoded_names
from antiphon.formats.yaml_text import parse_yaml

# The code page of files, that of names in zips, and three names.
ALPHABETS = [
    ("cp1252", "cp850", "Hélène Amélie Jérôme"),
    ("cp1252", "cp850", "Mädchen Größe Frühling"),
    ("cp1252", "cp850", "Søren waltz march"),
    ("cp1252", "cp850", "£5 an hour"),
    ("cp1250", "cp852", "Dvořák Píseň Řeka"),
    ("cp1250", "cp852", "żółty Łódź walc"),
    ("cp1251", "cp866", "Вальс Марш Танго"),
    ("cp1253", "cp737", "Βαλς Τραγούδι χορός"),
    ("cp1254", "cp857", "Dinlediğiniz müzik parçalarından hangisi sıcak"),
    ("cp932", "cp932", "ワルツ 行進曲 表示"),
    ("gbk", "gbk", "圆舞曲 进行曲 探戈"),
    ("big5", "big5", "圓舞曲 進行曲 探戈"),
    ("cp949", "cp949", "왈츠 행진곡 탱고"),
    ("utf-16", "utf-8", "Вальс 行進曲 Größe"),
    ("utf-32", "utf-8", "é ü ñ"),
]


@pytest.mark.parametrize(("in_files", "in_zips", "words"), ALPHABETS)
def test_short_files_are_read_in_their_own_code_page(in_files, in_zips, words):
    names = words.split()
    text = "item_a,item_b\n" + "".join(f"{a},{b}\n" for a, b in combinations(names, 2))
    table = read_table(Upload("t.csv", text.encode(in_files)))
    assert table.frame.values.tolist() == [list(pair) for pair in combinations(names, 2)]
    assert bool(table.notes) == (not in_files.startswith("utf"))
    assert parse_yaml(f"slug: pilot\ntitle: {words}\n".encode(in_files), "s.yaml")["title"] == words
    paths = [f"set/{name}.wav" for name in names]
    assert decoded_names([path.encode(in_zips) for path in paths], "a.zip") == paths


def test_letters_far_down_a_long_table_count():
    text = "item,x\n" + "waltz,1\n" * 40_000 + "Вальс,2\nМарш,3\n"
    table = read_table(Upload("t.csv", text.encode("cp1251")))
    assert list(table.frame["item"][-2:]) == ["Вальс", "Марш"]
    assert "'Вальс', 'Марш'" in table.notes[0]
