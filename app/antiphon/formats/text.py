"""Users' bytes as text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import chardet

from antiphon.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_ASIAN = ("cp874", "cp932", "gb18030", "cp949", "big5hkscs")
# What Excel, R and Notepad write on Windows, and what its zip files use for names.
_IN_FILES = (*_UNICODE, *_ASIAN, *(f"cp{page}" for page in range(1250, 1258)))
_IN_NAMES = ("utf-8", *_ASIAN, "cp850", "cp852", "cp857", "cp866", "cp737", "cp775", "cp862", "cp720")
_TELLING_WORD = re.compile(rb"(?<![^\s,;/])[^\s,;/\x01-\x08\x80-\xff]*+[\x01-\x08\x80-\xff][^\s,;/]*")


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
    # A table is mostly numbers and English headers, which would drown the few words that tell.
    words = b"".join(word + b" " for word in dict.fromkeys(_TELLING_WORD.findall(data)))
    encoding = chardet.detect(words, include_encodings=encodings, no_match_encoding="utf-8")["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise InputError(refusal) from None
    return Text(text, None if not encoding or encoding.lower() in _UNICODE else encoding)
