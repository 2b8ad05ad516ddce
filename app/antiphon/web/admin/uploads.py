"""Receiving a file: the request's body is the file, and it goes to disk as it arrives."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Annotated

import anyio
from fastapi import Depends, Query, Request
from starlette.requests import ClientDisconnect

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.files import scratch_file
from antiphon.storage.store import Store
from antiphon.web.admin.access import AsEditor, SignedIn
from antiphon.web.dependencies import ThisSite

if TYPE_CHECKING:
    from antiphon.formats.tables import Upload

FileName = Annotated[str, Query(min_length=1, max_length=500, description="The file's own name.")]


@dataclass(frozen=True)
class Received:
    """`path` is deleted once the request has been answered."""

    name: str
    path: Path

    def put_in(self, store: Store) -> str:
        with self.path.open("rb") as content:
            return store.put_file(content)

    def in_memory(self) -> "Upload":
        from antiphon.formats.tables import Upload

        return Upload(self.name, self.path.read_bytes())


def _receiver(most_bytes: int, caller: object) -> Callable[..., AsyncIterator[Received]]:
    """`caller` is the annotation of who may send the file. That is checked before any of the body is read."""

    async def receive(
        request: Request,
        site: ThisSite,
        name: FileName,
        _: caller,  # type: ignore[valid-type]
    ) -> AsyncIterator[Received]:
        name = PureWindowsPath(name).name or "file"
        too_large = LimitError(f"{name} is past the limit of {most_bytes // limits.MIB:,} MiB.")
        if int(request.headers.get("content-length", 0)) > most_bytes:
            raise too_large
        request.state.body_limit = most_bytes  # lifts the guard's limit, now that the caller is known
        with scratch_file(site.settings.cache) as path:
            size = 0
            async with await anyio.open_file(path, "wb") as file:
                try:
                    async for chunk in request.stream():
                        if (size := size + len(chunk)) > most_bytes:
                            raise too_large
                        await file.write(chunk)
                except ClientDisconnect:
                    raise InputError(f"The upload of {name} was cut short.") from None
            if size == 0:
                raise InputError(f"{name} is empty.")
            yield Received(name, path)

    return receive


AudioUpload = Annotated[Received, Depends(_receiver(limits.UPLOAD_BYTES, AsEditor))]
TableUpload = Annotated[Received, Depends(_receiver(limits.TABLE_BYTES, AsEditor))]
StudyFileUpload = Annotated[Received, Depends(_receiver(limits.STUDY_FILE_BYTES, SignedIn))]
