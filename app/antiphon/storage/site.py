"""One installation of Antiphon: its settings, database, store and secret."""

import base64
import hmac
import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from sqlalchemy import URL, select

from antiphon.settings import Settings, load_settings
from antiphon.storage import tables
from antiphon.storage.database import Database
from antiphon.storage.schema import migrate, setting_up
from antiphon.storage.store import Store


@dataclass(frozen=True, eq=False)
class Site:
    settings: Settings
    database: Database
    store: Store
    secret: bytes

    @cached_property
    def root(self) -> str:
        """The path prefix of every link: empty, or such as /listening."""
        return urlsplit(self.settings.public_url or "").path.rstrip("/")

    @cached_property
    def cipher(self) -> AESSIV:
        """Deterministic authenticated encryption, for links that are stable and tell nothing."""
        return AESSIV(hmac.digest(self.secret, b"links", "sha256"))

    def sign(self, *parts: str | int) -> str:
        """A token that only this site can derive from these parts."""
        digest = hmac.digest(self.secret, json.dumps(parts).encode(), "sha256")
        return base64.urlsafe_b64encode(digest[:24]).decode()


def connect(settings: Settings) -> tuple[Database, Store]:
    home = settings.home
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = Database(settings.database_url or _sqlite_in(home))
    return database, Store(settings.store_url or str(home / "store"), settings.cache)


def has_database(settings: Settings) -> bool:
    """Whether the settings name a database, or their home holds one. Nothing is created."""
    return bool(settings.database_url) or Path(str(_sqlite_in(settings.home).database)).exists()


def open_site(settings: Settings | None = None) -> Site:
    """Open the installation that the settings name, creating or migrating it as needed."""
    settings = settings or load_settings()
    database, store = connect(settings)
    fresh = database.upsert(tables.secrets).values(name="site", value=secrets.token_bytes(32))
    with setting_up(database):
        migrate(database)
        with database.write() as connection:
            connection.execute(fresh.on_conflict_do_nothing())
            secret = connection.execute(select(tables.secrets.c.value).filter_by(name="site")).scalar_one()
    return Site(settings, database, store, secret)


def _sqlite_in(home: Path) -> URL:
    path = home / "antiphon.sqlite"
    # Release 0.1 took a question mark for the end of the path, and kept the database there.
    stray = Path(str(path).partition("?")[0])
    if not path.exists() and stray.is_file() and Path(f"{stray}.lock").exists():
        for ending in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{stray}{ending}").rename(f"{path}{ending}")
    return URL.create("sqlite", database=str(path))
