"""What a file's first bytes say of it, and where they are wrong about its length."""

import os
import re
import struct
from dataclasses import dataclass
from typing import IO

SIGNATURE_BYTES = 64
_SIGNATURE = re.compile(
    rb"(RIF[FX]|RF64|BW64)....WAVE|FORM....AIF[FC]|riff\x2e\x91|fLaC|OggS|ID3[\2-\4]|\.snd|caff|NIST_1A|#!AMR"
    rb"|wvpk|\x1a\x45\xdf\xa3|....ftyp(M4[ABP]|mp4|iso|dash|3g|qt)|\xff[\xe2\xe3\xf0-\xf5\xf8-\xfd]"
    rb"|nut/multimedia|\x0b\x77|\x7f\xfe\x80\x01|MAC .[\x0f\x10]|TTA1|tBaK|ajkg|MPCK|MP\+[\x07\x17]"
    rb"|Creative Voice|FORM....(8SVX|16SV)| paf\0|fap \0|\.RMF|\.ra\xfd|\x30\x26\xb2\x75|RIFF....AVI |FLV\x01"
    rb"|DSD \x1c|FRM8|\0\0\x01\xba|\x06\x0e\x2b\x34|\0...(moov|mdat|wide)"
    rb"|G\x40[\0\x11][\x10-\x1f]\0|\x64\xa3[\1-\4]\0",  # MPEG-TS and IRCAM, whose endings have other uses
    re.DOTALL,
)
# Flags, the number of frames, then the number of bytes.
_XING_HEADER = re.compile(rb"(?:Xing|Info).{8}(.{4})", re.DOTALL)
_CHUNK = struct.Struct("<4sI")
_CHUNK_NAME = re.compile(rb"[\w ]{4}")
_MOST_CHUNKS = 100
_LARGEST_CHUNK = 0xFFFFFFFF
# Tags and padding that some programs append to a finished file.
_APPENDED = (b"ID3", b"TAG", b"APETAGEX", b"LYRICS")
_LEAST_UNSTATED_BYTES, _LOOKED_AT_BYTES = 1024, 1 << 20
# RFC 3533, section 6: the version, the flag of a stream's first page, and a position of zero.
_OGG_STREAM = b"OggS\0\2" + bytes(8)


def sounds_like_audio(head: bytes) -> bool:
    """Whether a file that begins with these `SIGNATURE_BYTES` is in one of audio's formats."""
    return bool(_SIGNATURE.match(head))


def is_placeholder(size: int) -> bool:
    """A program that writes to a pipe cannot know the size, and states a huge round number or a limit."""
    near_round = any(size > unit / 2 and min(size % unit, -size % unit) <= 256 for unit in (10**8, 1 << 28))
    return near_round or 0x7F000000 <= size <= 0x80000000 or size >= 0xFFFF0000


@dataclass(frozen=True)
class Opening:
    """What follows a file's ID3 tag, if it has one."""

    start: int
    size: int
    head: bytes

    @classmethod
    def of(cls, file: IO[bytes]) -> "Opening":
        file.seek(0)
        tag = file.read(10)
        tag_size = sum(byte << shift for byte, shift in zip(tag[6:], (21, 14, 7, 0), strict=False))
        start = file.seek(10 + tag_size if tag.startswith(b"ID3") else 0)
        head = file.read(64)
        return cls(start, file.seek(0, os.SEEK_END) - start, head)

    @property
    def _stated_size(self) -> int:
        header = _XING_HEADER.search(self.head)
        return int.from_bytes(header[1]) if header else 0

    @property
    def states_mp3_length(self) -> bool:
        """Whether a Xing or Info header fits the size. It does not in files that were joined or cut short."""
        return abs(self._stated_size - self.size) < 0.01 * self.size

    @property
    def is_mpeg(self) -> bool:
        return self.head >= b"\xff\xe0"

    @property
    def truncated(self) -> bool:
        return self.is_mpeg and self._stated_size > 1.01 * self.size

    def has_second_ogg_stream(self, file: IO[bytes]) -> bool:
        """As in a recording of web radio, or files that were joined. No header tells of it."""
        file.seek(self.start + 1)
        seen = b""
        while self.head.startswith(b"OggS") and (more := file.read(_LOOKED_AT_BYTES)):
            if _OGG_STREAM in (seen := seen[-len(_OGG_STREAM) :] + more):
                return True
        return False

    def corrections(self, file: IO[bytes]) -> dict[int, bytes]:
        """The true sizes, by position, for a WAV file whose sound goes on past what its header states.

        A recorder that was stopped or wrote to a pipe leaves zero there, or the size of its first block.
        """
        if self.head[8:12] != b"WAVE" or (found := self._data_chunk(file)) is None:
            return {}
        first, stated = found
        if self.head.startswith(b"RF64"):
            # Its sizes are in a chunk of their own: the file's, then the sound's.
            unstated = self.head[12:16] == b"ds64" and not any(self.head[28:36])
            return {20: struct.pack("<QQ", self.size - 8, self.size - first)} if unstated else {}
        rest = self.size - first - stated
        if stated and (rest < _LEAST_UNSTATED_BYTES or _CHUNK.unpack_from(self.head)[1] + 8 == self.size):
            return {}
        file.seek(self.start + first + stated + stated % 2)
        following = file.read(_LOOKED_AT_BYTES)
        is_padding = stated and rest < _LOOKED_AT_BYTES and not any(following)
        if is_padding or following.startswith(_APPENDED) or _is_chunk(following, rest):
            return {}
        sizes = {4: self.size - 8, first - 4: self.size - first}
        return {at: min(size, _LARGEST_CHUNK).to_bytes(4, "little") for at, size in sizes.items()}

    def _data_chunk(self, file: IO[bytes]) -> tuple[int, int] | None:
        """Where a WAV file's sound begins, and its stated size."""
        position = 12
        for _ in range(_MOST_CHUNKS):
            if position + _CHUNK.size > self.size:
                break
            file.seek(self.start + position)
            name, size = _CHUNK.unpack(file.read(_CHUNK.size))
            if name == b"data":
                return position + _CHUNK.size, size
            position += _CHUNK.size + size + size % 2
        return None


def _is_chunk(data: bytes, room: int) -> bool:
    return bool(_CHUNK_NAME.match(data)) and int.from_bytes(data[4:8], "little") <= room
