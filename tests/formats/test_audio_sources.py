import os
import pickle
import struct
import unicodedata
import zipfile
import zlib

import pytest

from antiphon import limits
from antiphon.audio.decode import decode
from antiphon.errors import InputError, LimitError
from antiphon.formats.audio_sources import list_audio
from tests.audio.sounds import ffmpeg_bytes, file_bytes, tone

AS_THEY_COME = {
    "Album/01 Intro #1.WAV": b"one",
    unicodedata.normalize("NFD", "Album/Disc 2/Café vol. 2.Mp3"): b"two",
    "...and then.flac": b"three",
    "Album/cover.jpg": b"art",
    "Album/._01 Intro #1.WAV": b"fork",
    "__MACOSX/Album/x.wav": b"fork",
    ".Trashes/old.wav": b"old",
    "Thumbs.db": b"junk",
}
EXPECTED = {"...and then": b"three", "01 Intro #1": b"one", "Café vol. 2": b"two"}


def folder_of(tmp_path, files):
    for name, data in files.items():
        path = tmp_path / "music" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return tmp_path / "music"


def zip_of(tmp_path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(tmp_path / "music.ZIP", "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return tmp_path / "music.ZIP"


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_audio_as_it_comes(tmp_path, pack):
    sources = pickle.loads(pickle.dumps(list_audio(pack(tmp_path, AS_THEY_COME))))
    assert [(source.id, source.read()) for source in sources] == list(EXPECTED.items())


UNSTATED = [
    ("utf-8", ["Søren Müller"]),
    ("cp850", ["Søren Müller"]),
    ("cp850", ["Café", "Étude", "Frühling"]),
    ("cp866", ["Весна", "Осень", "Песня без слов"]),
    ("cp932", ["フルートソロ", "ドラムソロ", "能楽"]),  # ソ and 能 end in the byte of a backslash
    ("gb18030", ["茉莉花", "二泉映月", "春江花月夜"]),
    ("cp949", ["아리랑", "봄의 노래"]),
]


@pytest.mark.parametrize(("encoding", "titles"), UNSTATED)
def test_zip_names_that_do_not_state_their_encoding(tmp_path, encoding, titles):
    names = [f"Musik\\{title}.wav".encode(encoding) for title in titles]
    stand_ins = [letter * len(name) for letter, name in zip("xyz", names, strict=False)]
    path = zip_of(tmp_path, dict.fromkeys([*stand_ins, "Ωmega.wav"], b"sound"))
    for stand_in, name in zip(stand_ins, names, strict=True):
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), name))
    assert {source.id: source.read() for source in list_audio(path)} == dict.fromkeys(
        [*titles, "Ωmega"], b"sound"
    )


@pytest.mark.parametrize(("encoding", "titles"), UNSTATED)
def test_such_a_zip_unpacked_on_linux(tmp_path, encoding, titles):
    files = {os.fsdecode(f"{title}.wav".encode(encoding)): b"sound" for title in titles}
    assert [source.id for source in list_audio(folder_of(tmp_path, files))] == sorted(titles)


def test_a_zips_second_unicode_name_wins(tmp_path):
    member = zipfile.ZipInfo("Dvor_k.wav")
    field = b"\1" + zlib.crc32(b"Dvor_k.wav").to_bytes(4, "little") + "Dvořák.wav".encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert [source.id for source in list_audio(zip_of(tmp_path, {member: b"sound"}))] == ["Dvořák"]


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_folders_that_share_a_name_join_the_ids(tmp_path, pack):
    names = ["all/happy/01.wav", "all/happy/02.wav", "all/sad/01.mp3", "all/other/waltz.wav"]
    sources = list_audio(pack(tmp_path, {name: name.encode() for name in names}))
    assert [source.id for source in sources] == ["happy/01", "happy/02", "sad/01", "waltz"]
    assert [source.read().decode() for source in sources] == names


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_nothing_that_could_be_audio_vanishes(tmp_path, pack):
    wave = file_bytes(tone(seconds=0.1))
    audio = {"a.wav": wave, "b.webm": b"1", "c.MOV": b"2", "take 1.1": wave, "blob": wave, ".5 s.wav": wave}
    companions = {"a.mid": b"MThd", "a.wav.bak": wave, "notes.txt": "Notes".encode("utf-16"), "README": b"Hi"}
    unusable = {"d.pcm": b"\1\2", "e.mid": b"MThd", "more.7z": b"7z", ".f.wav.icloud": b"bplist"}
    sources = {source.name: source for source in list_audio(pack(tmp_path, audio | companions | unusable))}
    assert sources.keys() == audio.keys() | unusable.keys()
    assert [sources[name].id for name in audio] == ["a", "b", "c", "take 1.1", "blob", ".5 s"]
    for name in unusable:
        with pytest.raises(InputError, match=f"^{name} .*, or move it elsewhere"):
            sources[name].read()


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_rare_formats_are_read_or_named(tmp_path, pack):
    codecs = {"nut": "pcm_s16le", "ac3": "ac3", "eac3": "eac3", "mp2": "mp2", "tta": "tta", "avi": "ac3"}
    codecs |= {"asf": "wmav2", "flv": "aac", "mpeg": "mp2"}
    readable = {f"as {kind}": ffmpeg_bytes(tone(seconds=1), kind, codec) for kind, codec in codecs.items()}
    readable["a.nut"] = readable["as nut"]
    unknown = {"b.sox": b".SoX", "bare": bytes(range(99)), "take 1.2": bytes(99)}
    others = {"LICENCE": "Free".encode("utf-16"), "NOTES": "Café\r\n".encode(), "cover.png": bytes(99)}
    sources = {source.name: source for source in list_audio(pack(tmp_path, readable | unknown | others))}
    assert sources.keys() == readable.keys() | unknown.keys()
    for name in readable:
        assert abs(decode(sources[name], 0.2, 0.5)).max() > 0.01, name
    for name in unknown:
        with pytest.raises(InputError, match=f"^{name} .*Save it as WAV"):
            sources[name].read()


def test_a_zip_in_a_folder_matters_only_if_it_holds_other_audio(tmp_path):
    root = folder_of(tmp_path, {"a.wav": b"1"})
    zip_of(root, {"album/a.wav": b"1", "score.pdf": b"2"})
    assert [source.name for source in list_audio(root)] == ["a.wav"]
    zip_of(root, {"a.wav": b"1", "b.wav": b"2"})
    with pytest.raises(InputError, match=r"music\.ZIP is an archive"):
        list_audio(root)[1].read()


def test_an_upload_keeps_its_own_name(tmp_path):
    (tmp_path / "upload").write_bytes(b"sound")
    assert [source.id for source in list_audio(tmp_path / "upload", name="007.OGG")] == ["007"]


def test_linked_folders_are_followed_once(tmp_path):
    root = folder_of(tmp_path, {"here/a.wav": b"a", "../elsewhere/b.wav": b"b"})
    (root / "link").symlink_to(tmp_path / "elsewhere")
    (root / "here" / "loop").symlink_to(root)
    assert [source.id for source in list_audio(root)] == ["a", "b"]


@pytest.mark.parametrize("pack", [folder_of, zip_of])
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a/song.mp3": b"1", "a/song.wav": b"2"}, "a/song.mp3 and a/song.wav have the same id"),
        ({"cover.png": b"1"}, "holds no audio"),
    ],
)
def test_sets_that_cannot_be_used(tmp_path, pack, files, message):
    with pytest.raises(InputError, match=message):
        list_audio(pack(tmp_path, files))


def test_bad_zips(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        list_audio(tmp_path / "music.ZIP")
    with pytest.raises(InputError, match="other than Deflate"):
        list_audio(zip_of(tmp_path, {"a.wav": b"sound"}, zipfile.ZIP_BZIP2))
    path = zip_of(tmp_path, {"a.wav": b"sound"}, zipfile.ZIP_STORED)
    intact = path.read_bytes()
    path.write_bytes(intact.replace(b"sound", b"sOund"))
    with pytest.raises(InputError, match=r"a\.wav is damaged"):
        list_audio(path)[0].read()
    path.write_bytes(intact[:-30])
    with pytest.raises(InputError, match="not a zip"):
        list_audio(path)
    flags = intact.index(b"PK\x01\x02") + 8
    path.write_bytes(intact[:flags] + b"\x01" + intact[flags + 1 :])
    with pytest.raises(InputError, match="password"):
        list_audio(path)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("ZIP_ENTRIES", "more than 2 entries"),
        ("EXCERPTS", "more than 2 audio files"),
        ("ZIP_EXPANDED_BYTES", "expands past"),
        ("AUDIO_FILE_BYTES", "a.wav is past"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(LimitError, match=message):
        list_audio(zip_of(tmp_path, dict.fromkeys(["a.wav", "b.wav", "c.wav"], b"sound")))


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    path = zip_of(tmp_path, {"a.wav": bytes(1000)})
    data = path.read_bytes()
    size = data.index(b"PK\x01\x02") + 24
    path.write_bytes(data[:size] + limits.GIB.to_bytes(4, "little") + data[size + 4 :])
    with pytest.raises(LimitError, match="times its size"):
        list_audio(path)


def test_a_broadcast_is_audio_and_a_script_of_that_ending_is_not(tmp_path):
    files = {"radio.ts": ffmpeg_bytes(tone(), "mpegts"), "trial.ts": b"Go();", "call.g722": b"\1\2"}
    call, radio = list_audio(folder_of(tmp_path, files))
    assert decode(radio).std() == pytest.approx(tone().std(), rel=0.1)
    with pytest.raises(InputError, match="without a header"):
        call.read()


def test_a_link_to_a_folder_beside_it_is_a_second_system(tmp_path):
    root = folder_of(tmp_path, {"original/s.wav": b"a"})
    (root / "hidden").symlink_to(root / "original")
    assert [source.id for source in list_audio(root)] == ["hidden/s", "original/s"]


def test_a_zipped_system_beside_the_others_does_not_vanish(tmp_path):
    root = folder_of(tmp_path, {"old/s.wav": b"a"})
    zip_of(root, {"new/s.wav": b"b"})
    with pytest.raises(InputError, match=r"music\.ZIP is an archive"):
        [source.read() for source in list_audio(root)]


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_being_named_after_audio_hides_no_other_audio(tmp_path, pack):
    wave = file_bytes(tone(seconds=0.1))
    audio = dict.fromkeys(
        ["take.wav", "take.1", "take.wav.1", "take.left", "take", "sad/a.wav", "sad.2"], wave
    )
    unusable = dict.fromkeys(
        ["take.3", "take.raw", "take.m4p", "take.7z", "sad.pcm", "sad.zip", "sad.tar.gz"], b"\1\2"
    )
    repeats = {
        "take.wav~": wave,
        "take.BAK": wave,
        "take.mid": b"MThd",
        "take.pkf": b"\1",
    }
    found = list_audio(pack(tmp_path, audio | unusable | repeats), unique=False)
    sources = {source.name: source for source in found}
    assert sources.keys() == audio.keys() | unusable.keys()
    assert all(sources[name].read() == wave for name in audio)


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_whatever_may_be_packed_audio_is_refused_by_name(tmp_path, pack):
    packed = [
        "a.wav.gz",
        "d.WAV.GZ",
        "e.flac.bz2",
        "f.tar.xz",
        "g.tar.zst",
        "h.txz",
        "i.raw.Z",
        "j.gz",
        "k.iso",
    ]
    files = dict.fromkeys(["a.wav", "ratings.csv.gz", *packed], b"\x1f\x8b")
    _, *refused = list_audio(pack(tmp_path, files))
    for name, source in zip(packed, refused, strict=True):
        with pytest.raises(InputError, match=f"^{name} is an archive"):
            source.read()
