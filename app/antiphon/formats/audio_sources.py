"""Finding the audio in a folder, a zip or a single file. Nothing that could be audio is passed over."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, NoReturn
from zipfile import ZipInfo

from antiphon import limits
from antiphon.audio.readers.base import USUAL_FORMATS
from antiphon.audio.readers.headers import SIGNATURE_BYTES, sounds_like_audio
from antiphon.audio.source import AudioSource, excerpt_id, excerpt_ids
from antiphon.errors import InputError, LimitError
from antiphon.formats.text import decoded_names
from antiphon.formats.zip_reading import (
    is_unpacked_as,
    member_head,
    member_name,
    require_unpackable,
    unpacked,
    zip_members,
)

AUDIO_ENDINGS = (
    *(".wav", ".wave", ".bwf", ".w64", ".rf64", ".aif", ".aiff", ".aifc", ".au", ".snd", ".caf", ".sph"),
    *(".flac", ".ape", ".wv", ".tta", ".tak", ".shn", ".dsf", ".dff", ".voc", ".ircam", ".svx", ".paf"),
    *(".mp3", ".mp2", ".mpga", ".ogg", ".oga", ".opus", ".spx", ".m4a", ".m4b", ".m4r", ".aac", ".wma"),
    *(".webm", ".weba", ".mka", ".amr", ".awb", ".3ga", ".ac3", ".eac3", ".dts", ".mpc", ".ra", ".mpa"),
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".ogv", ".avi", ".wmv", ".asf", ".flv", ".mpg", ".mpeg"),
    *(".mts", ".m2ts", ".vob", ".mxf", ".nut", ".ec3", ".adts", ".m2a", ".f4v", ".rm"),
)
_OTHER_FORMATS = (
    ".aa3 .ac4 .adx .aea .apm .aptx .aptxhd .ast .at3 .c2 .dfpwm .ds2 .dss .dv .dvf .g723 .gxf .hca "
    ".iamf .latm .lbc .lc3 .loas .mlp .mmf .msbc .msv .ofr .oma .qcp .qoa .rso .sbc .sd2 .silk .sox .spdif "
    ".thd .vag .vqf .wtv .wve .xwma"
)
_SCORES = ".mid .midi .mod .xm .s3m"
_ARCHIVES = ".rar .7z .tar .tgz .tbz .tbz2 .txz .tzst .zipx .cab .cpio .lha .lzh .arj .sit .sitx .iso .dmg"
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst|lz|lz4|lzma|lzo|br|z)$", re.IGNORECASE)
_BACKUP = re.compile(r"(\.bak|\.orig|~)$", re.IGNORECASE)
_PACKED = "is an archive among the audio. Unpack and remove it"
_WHY_UNUSABLE = {
    ending: reason
    for endings, reason in {
        ".m4p .aax .aa": "is copy-protected. Use a copy without protection",
        ".ulaw .alaw .sln .g722 .g726 .g729": "is telephone audio without a header. Save it as WAV",
        ".raw .pcm .ul .al .gsm .vox .sb .ub .sw .uw": "has no header that gives its rate. Save it as WAV",
        _OTHER_FORMATS: "is in a format that Antiphon does not read. Save it as WAV",
        _SCORES: "holds notes, not sound. Export it as WAV",
        f".zip {_ARCHIVES}": _PACKED,
        ".icloud": "is still in iCloud. Download it",
    }.items()
    for ending in endings.split()
}
_UNKNOWN = "has no ending, and may be audio of an unknown kind. Save it as WAV"
# Control codes, which text holds only in UTF-16.
_BINARY = re.compile(rb"(?!\xff\xfe|\xfe\xff).*[\0-\x08\x0e-\x19]", re.DOTALL)
_JUNK_FOLDERS = {"__MACOSX", "$RECYCLE.BIN", "@eaDir"}
# A title may well start with an ellipsis or a fraction, and iCloud hides what it has not fetched.
_HIDDEN = re.compile(r"\.(?![.\d]|.*\.icloud$)")


class _File(NamedTuple):
    name: str
    head: Callable[[], bytes]
    source: Callable[[], AudioSource]


def list_audio(path: Path, *, name: str | None = None, unique: bool = True) -> list[AudioSource]:
    """The audio at `path`, sorted by id. `name` is what the user calls it, if not the path.

    Two files with one id are refused, unless `unique` is off because the caller judges each file.
    """
    shown = name or str(path)
    if not path.exists():
        raise InputError(f"{shown} does not exist.")
    notes: list[str] = []
    if path.is_dir():
        found = _in_folder(path, notes)
    elif shown.lower().endswith(".zip"):
        found = _in_zip(path.absolute(), shown, notes)
    else:
        found = _audio_among([_on_disk(path, name or path.name)])
    if not found:
        raise InputError(f"{shown} holds no audio, such as {USUAL_FORMATS} files.")
    if len(found) > limits.EXCERPTS:
        raise LimitError(f"{shown} holds more than {limits.EXCERPTS:,} audio files, which is the limit.")
    ids = ids_of([source.name for source in found])
    sources = [
        replace(source, id=item, note_on_name="" if source.name.isascii() else "".join(notes))
        for source, item in zip(found, ids, strict=True)
    ]
    by_id: dict[str, AudioSource] = {}
    for source in sources:
        if (other := by_id.setdefault(source.id, source)) is not source and unique:
            raise InputError(f"{other.name} and {source.name} have the same id, {source.id}. Rename one.")
    return sorted(sources, key=lambda source: source.id)


def ids_of(names: Sequence[str]) -> list[str]:
    """A name without audio's ending is kept whole, or “take 1.1” and “take 1.2” would be one."""
    return excerpt_ids([name if _has_ending(name) else f"{name}.wav" for name in names])


def without_ending(name: str) -> str:
    return name.rpartition(".")[0] if _has_ending(name) else name


def _has_ending(name: str) -> bool:
    return name.lower().endswith(AUDIO_ENDINGS)


def _is_junk(name: str) -> bool:
    return any(part in _JUNK_FOLDERS or _HIDDEN.match(part) for part in PurePosixPath(name).parts)


def _audio_among(files: Sequence[_File]) -> list[AudioSource]:
    """What has audio's ending or content, and what may hold sound but refuses when it is opened."""
    named = {PurePosixPath(file.name) for file in files if _has_ending(file.name)}
    titles = named | {path.with_suffix("") for path in named}
    sources = []
    for file in files:
        if _has_ending(file.name):
            sources.append(file.source())
            continue
        unpacked_name, is_compressed = _COMPRESSED.subn("", file.name)
        path = PurePosixPath(unpacked_name)
        ending, title = path.suffix.lower(), path.parent / path.stem
        # Only what is known to repeat the audio beside it: a backup or a score.
        if (_BACKUP.search(file.name) and PurePosixPath(_BACKUP.sub("", file.name)) in titles) or (
            ending in _SCORES.split() and title in titles
        ):
            continue
        head, has_no_ending = file.head(), not re.fullmatch(r"\.\d*[a-z][a-z\d]*", ending)
        reason = _WHY_UNUSABLE.get(ending, _UNKNOWN if has_no_ending and _BINARY.match(head) else None)
        if is_compressed and (reason or has_no_ending or _has_ending(unpacked_name)):
            reason = _PACKED
        if sounds_like_audio(head) and ending != ".m4p":
            sources.append(file.source())
        elif reason:
            refusal = f"{file.name} {reason}, or move it elsewhere."
            sources.append(AudioSource.named(file.name, 0, partial(_refuse, refusal)))
    return sources


def _refuse(reason: str) -> NoReturn:
    raise InputError(reason)


def _as_text(names: Sequence[str | bytes], holder: str, notes: list[str]) -> list[str]:
    read = iter(decoded_names([name for name in names if isinstance(name, bytes)], holder, notes))
    return [next(read) if isinstance(name, bytes) else name for name in names]


def _in_folder(root: Path, notes: list[str]) -> list[AudioSource]:
    paths = list(_walk(root))
    listed = [path.relative_to(root).as_posix() for path in paths]
    # A zip from Windows that was unpacked on Linux leaves bytes in the names that are not text there.
    names = _as_text(list(map(_unless_text, listed)), str(root), notes)
    present = defaultdict(list)
    for path, name in zip(paths, names, strict=True):
        present[excerpt_id(name)].append(path)
    files = [
        _on_disk(path, name)
        for path, name in zip(paths, names, strict=True)
        if not (name.lower().endswith(".zip") and _adds_nothing(path, present))
    ]
    return _audio_among(files)


def _unless_text(name: str) -> str | bytes:
    return os.fsencode(name) if re.search("[\udc80-\udcff]", name) else name


def _walk(root: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        _refuse(f"{error.filename} cannot be read: {error.strerror}.")

    # Two links to one folder may be two systems, so only a link to a folder that holds it is passed over.
    above = {root: {root.resolve()}}
    for entered, (folder, subfolders, files) in enumerate(
        os.walk(root, onerror=unreadable, followlinks=True)
    ):
        if entered > limits.ZIP_ENTRIES:
            raise LimitError(f"{root} has more than {limits.ZIP_ENTRIES:,} folders, which is the limit.")
        own = above.pop(Path(folder))
        targets = {name: Path(folder, name).resolve() for name in sorted(subfolders) if not _is_junk(name)}
        subfolders[:] = [name for name, target in targets.items() if target not in own]
        above |= {Path(folder, name): own | {targets[name]} for name in subfolders}
        yield from (Path(folder, name) for name in sorted(files) if not _is_junk(name))


def _on_disk(path: Path, name: str) -> _File:
    def head() -> bytes:
        if not (path.is_file() and os.access(path, os.R_OK)):
            return b""
        with path.open("rb") as file:
            return file.read(SIGNATURE_BYTES)

    def source() -> AudioSource:
        if not path.is_file():
            raise InputError(f"{name} is a broken link, or not a file.")
        return AudioSource.of_path(path, name)

    return _File(name, head, source)


def _adds_nothing(path: Path, present: Mapping[str, list[Path]]) -> bool:
    """Whether a zip in a folder holds no audio but what has been unpacked from it.

    Names do not tell: each system's files have the same.
    """
    try:
        return all(
            any(is_unpacked_as(member, file) for file in present.get(excerpt_id(name), ()))
            for name, member in _zipped(path, path.name, [])
            if _has_ending(name)
        )
    except (InputError, OSError):
        return False


def _zipped(path: Path, shown: str, notes: list[str]) -> list[tuple[str, ZipInfo]]:
    members = zip_members(path, shown)
    # Only now can a backslash be told from the second half of a Japanese letter.
    names = [name.replace("\\", "/") for name in _as_text(list(map(member_name, members)), shown, notes)]
    return [(name, member) for name, member in zip(names, members, strict=True) if not _is_junk(name)]


def _in_zip(path: Path, shown: str, notes: list[str]) -> list[AudioSource]:
    wanted = []

    def source(name: str, member: ZipInfo) -> AudioSource:
        wanted.append(member)
        return AudioSource.named(name, member.file_size, partial(unpacked, path, member, name))

    sources = _audio_among(
        [
            _File(name, partial(member_head, path, member, SIGNATURE_BYTES), partial(source, name, member))
            for name, member in _zipped(path, shown, notes)
        ]
    )
    require_unpackable(path, shown, wanted)
    return sources
