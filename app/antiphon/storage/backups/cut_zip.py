"""Reading a backup by its members' own headers, since the directory at its end may be lost or damaged."""

import os
import struct
import zipfile
from typing import IO, cast

# PKWARE's APPNOTE.TXT, sections 4.3.7 and 4.5.3.
_SIGNATURE = b"PK\x03\x04"
_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_ZIP64_SIZES = struct.Struct("<4xQQ")
_IN_ZIP64 = 0xFFFFFFFF
_SIZES_FOLLOW, _UTF8_NAME = 0x8, 0x800


class CutZip:
    """Opens one member at a time, and checks it as ZipFile does."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._members: dict[str, tuple[int, zipfile.ZipInfo]] = {}
        file.seek(0)
        while len(header := file.read(_HEADER.size)) == _HEADER.size and header.startswith(_SIGNATURE):
            _, flags, method, checksum, packed, size, name_bytes, extra_bytes = _HEADER.unpack(header)
            name = file.read(name_bytes).decode("utf-8" if flags & _UTF8_NAME else "cp437", "replace")
            member, extra = zipfile.ZipInfo(name), file.read(extra_bytes)
            if packed == _IN_ZIP64 and len(extra) >= _ZIP64_SIZES.size:
                size, packed = _ZIP64_SIZES.unpack_from(extra)
            is_known = method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) and not flags & _SIZES_FOLLOW
            if not is_known or packed >= 2**48:
                break
            member.compress_type, member.CRC = method, checksum
            member.compress_size, member.file_size = packed, size
            self._members[member.filename] = file.tell(), member
            file.seek(packed, os.SEEK_CUR)

    def namelist(self) -> list[str]:
        return list(self._members)

    def open(self, name: str) -> IO[bytes]:
        start, member = self._members[name]
        self._file.seek(start)
        return cast(IO[bytes], zipfile.ZipExtFile(self._file, "r", member))
