"""Every setting, read from `INKLEDGER_*` variables."""

from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from inkledger.caches import cache_folder
from inkledger.errors import InkledgerError
from inkledger.limits import MEGABYTE, Limits


def default_models_folder() -> Path:
    checkout = Path(__file__).parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "models").is_dir():
        return checkout / "models"
    return platformdirs.user_data_path("inkledger") / "models"


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="INKLEDGER_")

    models: Path = Field(default_factory=default_models_folder)
    cache: Path = Field(default_factory=cache_folder)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: PositiveInt = 1
    root_path: str = Field("", pattern=r"^(/[\w.~-]+)*$")

    api_key: SecretStr | None = Field(None, min_length=1)
    cors_origins: Annotated[list[str], NoDecode] = []
    show_own_digits: bool = False

    max_memory_bytes: PositiveInt = 4096 * MEGABYTE
    max_bytes_in_flight: PositiveInt = 512 * MEGABYTE
    max_waiting_requests: PositiveInt = 256
    max_waiting_jobs: PositiveInt = 24
    max_wait_seconds: PositiveFloat = 30
    stall_seconds: PositiveFloat = 10
    min_bytes_per_second: PositiveInt = 16 * 1024
    drain_seconds: PositiveInt = 8

    @field_validator("cors_origins", mode="before")
    @classmethod
    def split_at_commas(cls, origins: object) -> object:
        return origins.replace(",", " ").split() if isinstance(origins, str) else origins

    @field_validator("root_path", mode="before")
    @classmethod
    def without_last_slash(cls, path: str) -> str:
        return path.rstrip("/")


def load_settings(**flags: Any) -> Settings:
    """The environment's settings, overridden by the flags that are not None."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"INKLEDGER_{str(fault['loc'][0]).upper()}"
        raise InkledgerError(f"The setting {name} is not valid: {fault['msg']}.") from None
