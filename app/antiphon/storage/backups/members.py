"""Finding what is intact in a backup that may be damaged, cut short, or unpacked and zipped again."""

import json
import zipfile
from contextlib import suppress
from typing import IO, Any

from antiphon.errors import InputError
from antiphon.limits import MIB
from antiphon.storage.backups.cut_zip import CutZip
from antiphon.storage.backups.layout import BROKEN_OFF, FILE, MANIFEST, TABLE

_TABLES, _, _TABLE_ENDING = TABLE.partition("{}")


class Members:
    """Each is sought by the zip's directory and then by its own header, since either may be damaged.

    A changed byte may ask for another method, a password or a place outside the file, so any failure to
    read counts as damage. They share one position in the file, so read one before asking for the next.
    """

    def __init__(self, file: IO[bytes]) -> None:
        archives: list[zipfile.ZipFile | CutZip] = []
        for reader in (zipfile.ZipFile, CutZip):
            with suppress(Exception):
                archives.append(reader(file))
        self._places: dict[str, list[tuple[zipfile.ZipFile | CutZip, str]]] = {}
        for archive in archives:
            for name in archive.namelist():
                self._places.setdefault(_as_path(name), []).append((archive, name))
        # One that was zipped again lies in a folder.
        mark = "/" + TABLE.format("studies")
        listed = (_as_path(name) for archive in archives[:1] for name in archive.namelist())
        folders = {name.removesuffix(mark) for name in listed if name.endswith(mark)}
        if len(folders) > 1:
            raise InputError("This zip holds several backups. Zip the folder of one of them.")
        self._folder = "".join(folders) + "/"

    def manifest(self) -> dict[str, Any]:
        """Empty, if it is lost."""
        file = self._whole(MANIFEST)
        with suppress(ValueError):
            if file and isinstance(manifest := json.load(file), dict):
                return manifest
        return {}

    def table_names(self) -> set[str]:
        start = self._folder + _TABLES
        named = (name.removeprefix(start) for name in self._places if name.startswith(start))
        return {name.removesuffix(_TABLE_ENDING) for name in named if name.endswith(_TABLE_ENDING)}

    def table(self, name: str) -> IO[bytes] | None:
        return self._whole(TABLE.format(name), unless_it_ends=(BROKEN_OFF,))

    def file(self, key: str) -> IO[bytes] | None:
        return self._whole(FILE.format(key))

    def _whole(self, name: str, unless_it_ends: tuple[bytes, ...] = ()) -> IO[bytes] | None:
        """A zip's checksum is tested only at a member's end, so nothing is trusted before that."""
        for archive, own_name in self._places.get(self._folder + name, ()):
            with suppress(Exception):
                file, end = archive.open(own_name), b""
                while chunk := file.read(MIB):
                    end = end[-len(BROKEN_OFF) :] + chunk
                if not end.endswith(unless_it_ends):
                    file.seek(0)
                    return file
        return None


def _as_path(name: str) -> str:
    """Windows may have written backslashes."""
    return "/" + name.replace("\\", "/")
