"""Writing a file whole or not at all, and telling whether it still is whole."""

import errno
import hashlib
import io
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast
from uuid import uuid4

_ABANDONED_AFTER_SECONDS = 24 * 3600


@contextmanager
def whole_file(path: Path, *, private: bool = True, durable: bool = True) -> Iterator[IO[bytes]]:
    """Replace `path` once the block ends, so that a failure leaves what was there.

    Only its owner can read a `private` file. A `durable` one is on the disk before it takes its name.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.partial")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):  # a name that means nothing to the user
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def scratch_file(cache: Path) -> Iterator[Path]:
    """A path for the block's use. Not among the system's temporary files, which are often kept in memory."""
    (folder := cache / "scratch").mkdir(mode=0o700, parents=True, exist_ok=True)
    for left in folder.iterdir():  # by a process that was killed
        with suppress(FileNotFoundError):
            if left.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(dir=folder) as own:
        yield Path(own, "file")


def sha256_of(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(io.BufferedIOBase, file), "sha256").hexdigest()


def is_intact(path: Path) -> bool:
    """Whether a file that is named by its SHA-256 has that hash. It is read again only if it changes."""
    try:
        found = path.stat()
        return _has_its_hash(path, (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.EIO, errno.EACCES):
            return False
        raise


@lru_cache(maxsize=1 << 16)
def _has_its_hash(path: Path, state: tuple[int, ...]) -> bool:
    with path.open("rb") as file:
        return sha256_of(file) == path.name
