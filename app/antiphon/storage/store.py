"""Files by content hash, in a folder or an S3-compatible bucket."""

import errno
import hashlib
import io
import re
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import fsspec

from antiphon import limits
from antiphon.errors import InputError, LostFileError, UnavailableError
from antiphon.files import is_intact, sha256_of, whole_file

# fsspec would take these, and then keep nothing or make a folder named s3:.
_NO_STORE = re.compile(r"(?i)(https?|memory)://|s3:(?!//)")


class Store:
    """A file's key is its SHA-256, so files never change, equal ones are kept once, and damage shows.

    Nothing is handed out unchecked, and storing a file again mends it.
    """

    def __init__(self, url: str, cache: Path) -> None:
        if _NO_STORE.match(url):
            raise InputError(
                "ANTIPHON_STORE_URL must be a folder, or s3://BUCKET/PREFIX. The address of a server such as "
                "MinIO goes in AWS_ENDPOINT_URL."
            )
        try:
            if "://" in url:
                self._files, self._root = fsspec.url_to_fs(url, use_listings_cache=False)
            else:
                self._files, self._root = (
                    fsspec.filesystem("file"),
                    Path(url).expanduser().absolute().as_posix(),
                )
        except (ImportError, ValueError) as error:
            if isinstance(error, ImportError) and url.startswith("s3"):
                raise InputError("An S3 store needs Antiphon's `s3` extra to be installed.") from None
            raise InputError(f"ANTIPHON_STORE_URL: {error}") from None
        self.is_local = "file" in self._files.protocol
        self._folder = Path(self._root) if self.is_local else cache / "store"

    def put(self, content: bytes) -> str:
        return self.put_file(io.BytesIO(content))

    def put_file(self, source: IO[bytes], expected: str | None = None) -> str:
        """Store a seekable file with flat memory, and return its key. It must be `expected`, if given."""
        source.seek(0)
        key = sha256_of(source)
        if expected not in (None, key):
            raise _lost(str(expected))
        if not self.is_intact(key):
            source.seek(0)
            with self._writing(key) as target:
                if copy_hashing(source, target) != key:
                    raise InputError("A file changed while it was being stored. Try again.")
        return key

    def has(self, key: str) -> bool:
        with self._reaching():
            return bool(self._files.exists(self._stored(key)))

    def present(self, keys: Set[str]) -> Set[str]:
        """Those that the store has. A bucket is listed, which takes one request for a thousand."""
        return set(filter(self.has, keys)) if self.is_local else keys & set(self.keys())

    def is_intact(self, key: str) -> bool:
        """Whether the store itself holds the file, whatever copy this machine has."""
        if self.is_local:
            return is_intact(self.local_path(key))
        try:
            with self.unchecked(key) as file:
                return sha256_of(file) == key
        except LostFileError:
            return False

    def is_readable(self, key: str) -> bool:
        with suppress(LostFileError):
            return bool(self.path(key))
        return False

    def get(self, key: str) -> bytes:
        return checked_content(self.path(key))

    def path(self, key: str) -> Path:
        """The file on this machine, fetched first if the store is elsewhere."""
        path = self.local_path(key)
        if not is_intact(path):
            if self.is_local:
                raise _lost(key)
            with self.unchecked(key) as source, whole_file(path) as target:
                if copy_hashing(source, target) != key:
                    raise _lost(key)
        return path

    @contextmanager
    def unchecked(self, key: str) -> Iterator[IO[bytes]]:
        """The stored file as it is, for a caller that hashes what it reads."""
        with self._reaching():
            try:
                with self._files.open(self._stored(key), "rb") as file:
                    yield file
            except OSError as error:
                unreadable = self.is_local and error.errno in (errno.EIO, errno.EACCES)
                if unreadable or isinstance(error, FileNotFoundError):
                    raise _lost(key) from None
                raise

    def delete(self, key: str) -> None:
        self.local_path(key).unlink(missing_ok=True)
        if self.has(key):
            with self._reaching():
                self._files.rm_file(self._stored(key))

    def keys(self) -> list[str]:
        with self._reaching():
            names = [Path(name).name for name in self._files.find(self._root)]
        return sorted(name for name in names if len(name) == 64)

    def local_path(self, key: str) -> Path:
        """Where the file is on this machine, or will be once fetched."""
        return self._folder / key[:2] / key

    def _stored(self, key: str) -> str:
        return f"{self._root}/{key[:2]}/{key}"

    @contextmanager
    def _writing(self, key: str) -> Iterator[IO[bytes]]:
        if self.is_local:
            with whole_file(self.local_path(key)) as file:
                yield file
            return
        with self._reaching():
            upload = self._files.open(self._stored(key), "wb")
            try:
                yield upload
            except BaseException:
                # Closing it, as `with` or the garbage collector would, commits whatever has been written.
                upload.closed = True
                with suppress(Exception):
                    upload.discard()
                raise
            upload.close()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        """Say what keeps a bucket out of reach. s3fs turns only some of botocore's errors into OSError."""
        try:
            yield
        except Exception as error:
            from_s3 = isinstance(error, OSError) or "botocore" in type(error).__module__
            from_s3 |= str(error).startswith("Invalid endpoint")  # a plain ValueError
            if self.is_local or not from_s3 or getattr(error, "errno", None) == errno.ENOSPC:
                raise
            cause = str(error).rstrip(".")
            if "credential" in cause.lower():
                cause += ". Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
            raise UnavailableError(f"Cannot use the store at s3://{self._root}: {cause}.") from None


def checked_content(path: Path) -> bytes:
    """The content of a file that is named by its hash."""
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != path.name:
        raise _lost(path.name)
    return content


def copy_hashing(source: IO[bytes], target: IO[bytes]) -> str:
    """Copy a file, and return the key of what was copied."""
    digest = hashlib.sha256()
    while chunk := source.read(limits.MIB):
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()


def _lost(key: str) -> LostFileError:
    return LostFileError(f"The file {key} is missing from the store, or damaged.")
