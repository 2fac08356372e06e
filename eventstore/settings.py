"""What the environment says."""

import json
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ByteSize, Field, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from eventstore.errors import InvalidInputError
from eventstore.model.limits import MAX_STREAMS
from eventstore.model.times import parse_duration

Duration = Annotated[
    timedelta,
    BeforeValidator(lambda given: parse_duration(given) if isinstance(given, str) else given),
    Field(gt=timedelta(0)),
]


def _listed(given: object) -> object:
    """Commas part the items of a variable. As a JSON array, an item can have commas itself."""
    if not isinstance(given, str):
        return given
    if given.lstrip().startswith("["):
        return json.loads(given)
    return [item for item in given.split(",") if item.strip()]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EVENTSTORE_", env_ignore_empty=True)

    database_url: str | None = None
    """Without it, commands and `create_app` use a private local Postgres."""
    home: Path | None = None
    """Where the private local Postgres keeps its data."""
    files_url: str | None = None
    """Where large files go, as `s3://bucket/folder`. Without it, Postgres."""
    # For buckets alone. boto3's own variables also reach an agent's other calls to AWS.
    bucket_endpoint: str | None = None
    bucket_region: str | None = None
    bucket_access_key_id: str | None = None
    bucket_secret_access_key: SecretStr | None = None

    listen_url: str | None = None
    webhook_key: str | None = None
    """With which webhooks' URLs and credentials are encrypted. Commas part several."""
    service_credential: SecretStr | None = None
    """The proxy's own, for its upstream."""
    metrics_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    metrics_host: str = "127.0.0.1"

    # The rest are for `serve`.
    audit_database_url: str | None = None
    key_file: Path | None = None
    checkpoint_every: Duration = timedelta(minutes=1)
    query_timeout: Duration = timedelta(seconds=30)
    keep_alive: Duration = timedelta(seconds=15)
    idle_after: Duration = timedelta(minutes=15)
    log_reads: bool = False
    max_streams: PositiveInt = MAX_STREAMS
    max_json: Annotated[ByteSize, Field(gt=0)] = ByteSize(64 * 1024 * 1024)
    public_url: str | None = None
    """Where browsers reach the console, if a proxy in front does not say."""
    oidc_issuer: str | None = None
    oidc_audience: str | None = None
    oidc_roles: Annotated[list[str] | None, NoDecode, BeforeValidator(_listed)] = None
    """Each as `ROLE=GROUP`."""
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_scope: str | None = None
    groups_claim: str | None = None
    owner_claim: str | None = None

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            cause = first["msg"].removeprefix("Value error, ")
            raise InvalidInputError(f"EVENTSTORE_{str(first['loc'][0]).upper()}: {cause}") from None
