"""Settings, read from the environment. docs/settings.md describes each."""

from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Literal, Self

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.tls import Tls

Plan = Literal["none", "free", "paid"]

_OPENAI = "https://api.openai.com/v1"


def _split_networks(given: object) -> object:
    if not isinstance(given, str):
        return given
    return [ip_network(network) for network in given.replace(",", " ").split()]


Networks = Annotated[
    tuple[IPv4Network | IPv6Network, ...], NoDecode, BeforeValidator(_split_networks)
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TAILORBIRD_", env_ignore_empty=True, validate_by_name=True, frozen=True
    )

    model: str = ""
    writer_model: str = ""
    model_timeout: float = Field(default=60, gt=0, le=86_400)
    openai_api_key: SecretStr = Field(default=SecretStr(""), validation_alias="OPENAI_API_KEY")
    openai_base_url: str = Field(
        default=_OPENAI,
        validation_alias="OPENAI_BASE_URL",
        pattern=r"^https?://[^\s/]",
    )
    # Where Ollama and LM Studio listen. They are looked for only when the user asks.
    local_servers: str = Field(
        default="http://127.0.0.1:11434/v1,http://127.0.0.1:1234/v1",
        pattern=r"^(https?://[^\s/,][^\s,]*(, *|$))+$",
    )

    speech_model: str = Field(default="", pattern=r"^(\w[\w.-]*/\w[\w.-]*)?$")
    speech_folder: Path | None = None
    hub_url: str = Field(default="", validation_alias="HF_ENDPOINT")
    transcription_url: str = Field(default="", pattern=r"^$|^https?://[^\s/]")
    transcription_key: SecretStr = SecretStr("")
    transcription_model: str = "whisper-1"

    coverage_weight: float = Field(default=0.6, ge=0, le=1)
    semantic_weight: float = Field(default=0.4, ge=0, le=1)
    encoder_folder: Path | None = None

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("tailorbird", False))
    database_url: SecretStr = SecretStr("")
    redis_url: SecretStr = SecretStr("")

    target: str = ""
    api_key: SecretStr = SecretStr("")
    user: str = ""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    page_hosts: str = ""
    fetch_postings: bool = True
    fetch_private_networks: Networks = ()
    webhook_private_networks: Networks = ()

    parser_target: str = ""
    scorer_target: str = ""
    rewriter_target: str = ""
    interviewer_target: str = ""
    mesh_token: SecretStr = SecretStr("")

    tls: bool = False
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    tls_authority: Path | None = None
    tls_mutual: bool = False
    # The address of the workers in this process, which need no TLS. The command sets it.
    private_address: str = ""

    worker_calls: int = Field(default=1024, gt=0)
    model_calls: int = Field(default=1024, gt=0)
    interview_turns: int = Field(default=64, gt=0)
    plan: Plan = "none"
    tenant_plans: dict[str, Plan] = {}
    paid_runs_at_once: int = Field(default=4, gt=0)
    model_requests_per_minute: int = Field(default=600, gt=0)
    retention_days: float | None = Field(default=None, gt=0)

    @property
    def has_own_endpoint(self) -> bool:
        return self.openai_base_url != _OPENAI

    @property
    def call_timeout(self) -> float:
        """A worker's deadline: its own work, and two questions to a model of three tries each."""
        return 300 + 6 * self.model_timeout

    @property
    def tls_files(self) -> Tls | None:
        files = (self.tls_authority, self.tls_certificate, self.tls_key)
        return Tls(*files, self.tls_mutual) if self.tls or self.tls_mutual or any(files) else None

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0])
            variable = name if name.isupper() else f"TAILORBIRD_{name.upper()}"
            message = f"{variable} is not valid: {fault['msg'].lower()}."
        except SettingsError:
            message = 'TAILORBIRD_TENANT_PLANS must be JSON, like {"acme": "paid"}.'
        raise TailorbirdError(Reason.BAD_SETTING, message)
