"""How a file's path names its system and its source."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from antiphon.judgements.origins import Origin

FROM_DETAILS = "details"
PATTERNS = {
    "{system}/{source}": "A folder for each system",
    "{source}/{system}": "A folder for each source",
    "{system}/{source}/{source}": "Folders: system/song/stem",
    "{system}/{system}/{source}": "Folders: codec/bitrate/source",
    "{system}_{source}": "File names: system_source",
    "{source}_{system}": "File names: source_system",
    FROM_DETAILS: "Columns system and source of the details",
}
"""The usual ones, with their names on the page."""
_NAMES = ("{system}", "{source}")
_TOKEN = re.compile(r"(\{system\}|\{source\}|\*)")


def tidy_pattern(typed: str) -> str:
    """The pattern in its one spelling. Raise ValueError if it is none."""
    if typed.strip().lower() == FROM_DETAILS:
        return FROM_DETAILS
    text = re.sub(r"(?i)\{\s*(system|source)s?\s*\}", lambda name: f"{{{name[1].lower()}}}", typed.strip())
    text = re.sub(r"(?i)^\.?/|\.(wav|flac|mp3|ogg|opus|m4a|aiff?|\*)$", "", text.replace("\\", "/"))
    literals = _TOKEN.split(text)[::2]
    if not all(name in text for name in _NAMES) or re.search("[{}]", "".join(literals)):
        raise ValueError(
            "should say where a file's path has {system} and {source}, and nothing else in braces: "
            '"{system}/{source}", "{source}/{system}" or "{system}_{source}". Or write details.'
        )
    if not all(literals[1:-1]):
        raise ValueError("needs something between the names, such as / or _, to tell where one ends.")
    if any(len(_TOKEN.findall(part)) > 3 for part in text.split("/")):
        raise ValueError("may have at most three names or * between two slashes.")
    return text


@dataclass(frozen=True)
class Pattern:
    """Fits the end of a path without its ending. `*` stands for any part of one name.

    A placeholder that comes again repeats its name. Alone between slashes it may add to it, as in opus/6k.
    """

    text: str

    @cached_property
    def depth(self) -> int:
        return self.text.count("/") + 1

    def tail(self, path: str) -> str:
        return "/".join(path.split("/")[-self.depth :])

    def readings(self, path: str) -> list[Origin]:
        """Every way in which the path fits: a_b_c fits {system}_{source} in two."""
        first, *rest = _TOKEN.split(self.text)
        tail = self.tail(path)
        ways: list[tuple[dict[str, str], int]] = [({}, len(first))] if tail.startswith(first) else []
        around = [first, *rest[1:-1:2], f"{rest[-1]}/"]
        for token, literal, (before, after) in zip(rest[::2], rest[1::2], pairwise(around), strict=True):
            is_level = before.endswith("/") and after.startswith("/")
            ways = [
                (
                    names if token == "*" else names | {token: _joined(names.get(token), name)},
                    end + len(literal),
                )
                for names, at in ways
                for end in range(at + 1, (tail + "/").index("/", at) + 1)
                if tail.startswith(literal, end)
                and (name := tail[at:end].strip())
                and (is_level or names.get(token, name) == name)
            ]
        whole = (Origin(*map(names.__getitem__, _NAMES)) for names, at in ways if at == len(tail))
        return list(dict.fromkeys(whole))


def _joined(so_far: str | None, name: str) -> str:
    return name if so_far in (None, name) else f"{so_far}/{name}"
