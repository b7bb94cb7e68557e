"""The model that was chosen on the page, for the commands too. The environment wins over it."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from types import ModuleType
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic.alias_generators import to_camel

from tailorbird import Reason, TailorbirdError
from tailorbird_cli.mesh import WORKERS
from tailorbird_cli.outputs import write_atomically
from tailorbird_common.loading import load
from tailorbird_common.model import ModelFailure
from tailorbird_common.model.probe import probe
from tailorbird_common.settings import Settings

_FILE = "model.json"


class Choice(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, str_strip_whitespace=True, extra="forbid"
    )

    # Empty for no model.
    model: str = Field(default="", max_length=200)
    writer_model: str = Field(default="", max_length=200)
    # It may hold no name or password, since the page shows it.
    address: str = Field(default="", pattern=r"^(https?://[^\s/@]+(/\S*)?)?$", max_length=2000)
    # None keeps the stored key, if the address is the same.
    key: str | None = Field(default=None, pattern=r"^[!-~]*$", max_length=4000)


def with_chosen_model(environment: Settings) -> Settings:
    if _is_fixed(environment):
        return environment
    return _settings_with(environment, _load(environment.home / _FILE))


class ModelChoice:
    def __init__(self, environment: Settings, apply: Callable[[Settings], Awaitable[None]]) -> None:
        """`apply` has the workers take new settings."""
        self._environment = environment
        self._is_fixed = _is_fixed(environment)
        self._apply = apply
        self._path = environment.home / _FILE
        self._choice = Choice() if self._is_fixed else _load(self._path)

    @property
    def settings(self) -> Settings:
        return _settings_with(self._environment, self._choice)

    def describe(self) -> dict[str, object]:
        """For the browser, and so without the key."""
        if self._is_fixed:
            return {"fixed": True}
        address = urlsplit(_without_password(self.settings.openai_base_url))
        is_fixed = _has_fixed_address(self._environment)
        return {
            "model": self._choice.model,
            "writerModel": self._choice.writer_model,
            # The environment's query may hold a secret, and the page need not send it back.
            "address": (address._replace(query="") if is_fixed else address).geturl(),
            "addressIsFixed": is_fixed,
            "hasKey": bool(self.settings.openai_api_key),
        }

    async def test(self, choice: bytes) -> None:
        settings = _settings_with(self._environment, self._read(choice))
        if not settings.model:
            raise TailorbirdError(Reason.MODEL_NEEDED, "Name a model to test.")
        try:
            await probe(settings)
        except ModelFailure as failure:
            raise TailorbirdError(Reason.MODEL_FAILED, f"The test failed: {failure}") from None

    async def choose(self, choice: bytes) -> None:
        chosen = self._read(choice)
        write_atomically(self._path, chosen.model_dump_json().encode(), is_private=True)
        self._choice = chosen
        await self._apply(self.settings)

    async def list_models(self, choice: bytes) -> list[str]:
        settings = _settings_with(self._environment, self._read(choice))
        return list(await (await _listing()).list_models(settings))

    async def find_local_servers(self) -> dict[str, list[str]]:
        return dict(await (await _listing()).find_local_servers(self._environment))

    def _read(self, text: bytes) -> Choice:
        if self._is_fixed:
            raise TailorbirdError(Reason.NOT_ALLOWED, "The model is set by the environment.")
        try:
            choice = Choice.model_validate_json(text)
            choice.address = _without_password(_address_for(self._environment, choice))
        except ValueError:
            message = "An address is http(s)://HOST/PATH, and a key is ASCII with no spaces."
            raise TailorbirdError(Reason.BAD_REQUEST, message) from None
        if choice.key is None and choice.address == self._choice.address:
            choice.key = self._choice.key
        return choice


def _is_fixed(environment: Settings) -> bool:
    # A worker that runs elsewhere has its own model.
    elsewhere = [getattr(environment, f"{name}_target") for name in WORKERS]
    return bool(environment.model) or any(elsewhere)


def _has_fixed_address(environment: Settings) -> bool:
    return "openai_base_url" in environment.model_fields_set


def _address_for(environment: Settings, choice: Choice) -> str:
    is_chosen = choice.address and not _has_fixed_address(environment)
    return choice.address if is_chosen else environment.openai_base_url


def _settings_with(environment: Settings, choice: Choice) -> Settings:
    if _is_fixed(environment):
        return environment
    address = _address_for(environment, choice)
    # A key goes only to the address that it was given for.
    keys = {choice.address: SecretStr(choice.key or "")}
    if environment.openai_api_key:
        keys[_without_password(environment.openai_base_url)] = environment.openai_api_key
    changes = {
        "model": choice.model,
        "writer_model": environment.writer_model or choice.writer_model,
        "openai_base_url": address,
        "openai_api_key": keys.get(_without_password(address), SecretStr("")),
    }
    return environment.model_copy(update=changes)


async def _listing() -> ModuleType:
    # Loading the SDK takes a second, in which other calls should go on.
    return await asyncio.to_thread(load, "tailorbird_common.model.listing")


def _without_password(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _load(path: Path) -> Choice:
    try:
        return Choice.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Choice()
    except (OSError, ValidationError):
        message = f"{path} cannot be read; delete it, and choose the model again."
        raise TailorbirdError(Reason.BAD_SETTING, message) from None
