"""An audio file wherever it is: on disk, in a zip, in a store or in memory."""

import io
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO

from antiphon import limits
from antiphon.errors import LimitError
from antiphon.files import sha256_of

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def excerpt_id(name: str) -> str:
    """The file's name without folders and ending. macOS spells accents apart from their letters."""
    return unicodedata.normalize("NFC", PurePosixPath(name).stem).strip()


def excerpt_ids(names: Sequence[str]) -> list[str]:
    """The ids of a set of files. In a folder that shares a file's name with another, ids hold the folder too.

    So happy/01.wav and sad/01.wav are happy/01 and sad/01, whatever folders lie above them all.
    """
    folders = [PurePosixPath(unicodedata.normalize("NFC", name)).parent.parts for name in names]
    bare = [excerpt_id(name) for name in names]
    homes = defaultdict(set)
    for item, folder in zip(bare, folders, strict=True):
        homes[item].add(folder)
    named = {folder for shared in homes.values() if len(shared) > 1 for folder in shared}
    above = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    return [
        "/".join([*folder[above:], item]) if folder in named else item
        for item, folder in zip(bare, folders, strict=True)
    ]


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


@dataclass(frozen=True)
class AudioSource:
    """`name` is what messages call the file. `opener` is picklable and gives a seekable file."""

    id: str
    name: str
    size: int
    opener: Opener = field(repr=False, compare=False)
    note_on_name: str = ""
    """If its letters were guessed."""

    def __post_init__(self) -> None:
        if self.size > limits.AUDIO_FILE_BYTES:
            raise LimitError(
                f"{self.name} is past the limit of {limits.AUDIO_FILE_BYTES // limits.GIB} GiB for audio."
            )

    @classmethod
    def named(cls, name: str, size: int, opener: Opener) -> "AudioSource":
        return cls(excerpt_id(name), unicodedata.normalize("NFC", name), size, opener)

    @classmethod
    def of_path(cls, path: Path, name: str | None = None) -> "AudioSource":
        return cls.named(name or path.name, path.stat().st_size, partial(_open_file, path.absolute()))

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "AudioSource":
        return cls.named(name, len(data), partial(io.BytesIO, data))

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return self.opener()

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def sha256(self) -> str:
        with self.open() as file:
            return sha256_of(file)

    def in_memory(self) -> "AudioSource":
        """The same source, able to travel to another machine."""
        return replace(self, opener=partial(io.BytesIO, self.read()))


def notes_on_names(sources: Sequence[AudioSource]) -> list[str]:
    return list(dict.fromkeys(source.note_on_name for source in sources if source.note_on_name))
