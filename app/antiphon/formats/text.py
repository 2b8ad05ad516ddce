"""Users' bytes as text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import chardet

from antiphon.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_ASIAN = ("cp874", "cp932", "gb18030", "cp949", "big5hkscs")
# What Windows writes in text files, and in the names inside a zip. The Western code page is first.
_IN_FILES = ("cp1252", "cp1250", "cp1251", *(f"cp{page}" for page in range(1253, 1258)), *_ASIAN, *_UNICODE)
_IN_NAMES = ("cp850", "cp852", "cp866", "cp737", "cp857", "cp862", "cp720", "cp775", *_ASIAN, *_UNICODE)
_WESTERN_PRIOR = 1.35  # French and Italian names otherwise pass for Central European ones
_TELLING_WORD = re.compile(rb"(?<![^\s,;/])[^\s,;/\x80-\xff]*+[\x80-\xff][^\s,;/]*")


class Text(NamedTuple):
    text: str
    code_page: str | None
    """What the bytes were taken for, unless they are Unicode."""


def decoded(data: bytes, name: str) -> Text:
    return _decoded(data, _IN_FILES, f"{name} is not a text file that Antiphon can read. Save it as UTF-8.")


def decoded_names(names: Sequence[bytes], holder: str) -> list[str]:
    """The names in one zip or folder. They share a code page, which one name alone is too short to show."""
    refusal = f"The names in {holder} are in an unknown alphabet. Unpack it, and zip the files again."
    return _decoded(b"\n/\n".join(names), _IN_NAMES, refusal).text.split("\n/\n") if names else []


def _decoded(data: bytes, encodings: Sequence[str], refusal: str) -> Text:
    if data.isascii():
        return Text(data.decode(), None)
    # Numbers and English headers would drown the few words that tell. UTF-16 cannot be cut into words.
    sample = data if b"\0" in data else b" %b " % b" ".join(dict.fromkeys(_TELLING_WORD.findall(data)))
    if len(set(sample).difference(range(128))) == 1:
        encodings = encodings[:1]  # a lone £ fits every code page
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=encodings, compat_names=False
    )
    best = max(
        guesses, key=lambda g: g["confidence"] * (_WESTERN_PRIOR if g["encoding"] == encodings[0] else 1)
    )
    encoding = best["encoding"] or "utf-8"
    try:
        return Text(data.decode(encoding), None if encoding in _UNICODE else encoding)
    except UnicodeDecodeError:
        raise InputError(refusal) from None
