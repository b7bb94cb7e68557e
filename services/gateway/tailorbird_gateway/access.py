"""Who may use the page. Either way, a secret is kept in a cookie that scripts cannot read."""

import hmac
import time
from dataclasses import dataclass, field
from typing import Protocol

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.orchestrator_pb2 import DescribeSetupRequest
from tailorbird_gateway.upstream import METHODS, Upstream

_TICKET_SECONDS = 60


class ModelChooser(Protocol):
    """Sets the model of services that run beside the page. Choices come as JSON."""

    def describe(self) -> dict[str, object]: ...

    async def test(self, choice: bytes) -> None: ...

    async def choose(self, choice: bytes) -> None: ...

    async def list_models(self, choice: bytes) -> list[str]: ...

    async def find_local_servers(self) -> dict[str, list[str]]: ...


@dataclass
class Standalone:
    """A page that runs with its own services, for one person, who has a link with a token."""

    token: str
    # What the page calls the orchestrator with. The browser never sees it.
    key: str
    models: ModelChooser
    _ticket_expiry: float = field(init=False, default_factory=lambda: time.time() + _TICKET_SECONDS)

    def redeem(self, secret: str) -> str:
        """Trades the one-time ticket for the token, within a minute of the start."""
        if time.time() < self._ticket_expiry and _are_same(secret, _ticket_for(self.token)):
            self._ticket_expiry = 0
            return self.token
        return secret


def one_time_link(link: str) -> str:
    """For a browser's command line, which the machine's other users can read while it runs."""
    address, _, token = link.rpartition("=")
    return f"{address}={_ticket_for(token)}"


async def admit(secret: str, standalone: Standalone | None, upstream: Upstream) -> str:
    """The key to call the orchestrator with."""
    if standalone:
        if not _are_same(secret, standalone.token):
            message = "Open the link that `tailorbird serve` printed."
            raise TailorbirdError(Reason.KEY_REJECTED, message)
        return standalone.key
    if not (secret and secret.isascii() and secret.isprintable()):
        raise TailorbirdError(Reason.KEY_REJECTED, "Sign in with your key.")
    # Asked on every call, since anyone can put a platform's key in a cookie of their own.
    request = DescribeSetupRequest(caller_only=True)
    if not (await upstream.call(METHODS["DescribeSetup"], request, secret)).key_is_bound:
        message = "That key is a platform's; the page takes only a key made with --user."
        raise TailorbirdError(Reason.NOT_ALLOWED, message)
    return secret


def owner_of(secret: str, standalone: Standalone | None) -> str:
    """A tab's id for its user. A standalone page has one user, whichever token they hold."""
    if standalone or not secret:
        return ""
    return hmac.new(secret.encode(errors="replace"), b"owner", "sha256").hexdigest()[:32]


def _ticket_for(token: str) -> str:
    return hmac.new(token.encode(), b"ticket", "sha256").hexdigest()


def _are_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
