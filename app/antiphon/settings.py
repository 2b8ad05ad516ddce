"""Settings, read from environment variables that start with ANTIPHON_."""

from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from antiphon.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ANTIPHON_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: Path.home() / ".antiphon")
    database_url: str | None = None
    store_url: str | None = None
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/?#]+(/[^?#]*)?$")
    cluster_address: str | None = None
    cores: int | None = Field(default=None, ge=1)
    log_level: Literal["debug", "info", "warning", "error"] = "warning"

    @field_validator("home")
    @classmethod
    def _in_full(cls, home: Path) -> Path:
        try:
            return home.expanduser().resolve()
        except RuntimeError as error:
            raise ValueError(f"{home} cannot be followed: {error}") from None

    @property
    def cache(self) -> Path:
        """Where results that can be computed again are kept."""
        return self.home / "cache"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (
            f"ANTIPHON_{str(e['loc'][0]).upper()}: {e['msg'].removeprefix('Value error, ')}"
            for e in error.errors()
        )
        raise InputError("; ".join(problems)) from None
