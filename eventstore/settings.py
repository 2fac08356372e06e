"""What the environment says."""

from pathlib import Path

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EVENTSTORE_", env_ignore_empty=True)

    database_url: str | None = None
    """Without it, the CLI uses a private local Postgres."""
    home: Path | None = None
    """Where the private local Postgres keeps its data."""
    files_url: str | None = None
    """Where large files go, as `s3://bucket/folder`. Without it, Postgres."""
