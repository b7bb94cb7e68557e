"""Every gRPC server and channel is set up here, so that all agree on limits and keepalives."""

from collections.abc import Sequence

import grpc
from opentelemetry import propagate

from tailorbird.tls import Tls

MAX_MESSAGE_BYTES = 32 * 1024 * 1024
USER_HEADER = "tailorbird-user"
DEFAULT_USER = "default"

Metadata = tuple[tuple[str, str], ...]

_SHARED_OPTIONS = [
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.http2.max_pings_without_data", 0),
]
_CHANNEL_OPTIONS = [
    *_SHARED_OPTIONS,
    ("grpc.lb_policy_name", "round_robin"),
    # A watch has no deadline, so pings are how it notices a dead peer.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    # A new channel must not inherit another's failure to reach an earlier server at its address.
    ("grpc.use_local_subchannel_pool", 1),
    # Resumes must not pass through a web proxy that the environment happens to name.
    ("grpc.enable_http_proxy", 0),
]
_SERVER_OPTIONS = [
    *_SHARED_OPTIONS,
    # Otherwise a second server on a taken port silently gets half of its calls.
    ("grpc.so_reuseport", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
]
# A client looks a name up again only when a connection ends. Calls under way are left to finish.
_WORKER_CONNECTION_MS = 3_000
# Longer, as an orchestrator has many clients, and each watch keeps an old connection open.
_ORCHESTRATOR_CONNECTION_MS = 30_000


def open_channel(target: str, tls: Tls | None = None) -> grpc.Channel:
    if tls:
        return grpc.secure_channel(target, tls.channel_credentials(), _secure_options(target))
    return grpc.insecure_channel(target, _CHANNEL_OPTIONS)


def open_async_channel(target: str, tls: Tls | None = None) -> grpc.aio.Channel:
    if tls:
        return grpc.aio.secure_channel(target, tls.channel_credentials(), _secure_options(target))
    return grpc.aio.insecure_channel(target, _CHANNEL_OPTIONS)


def new_server(
    interceptors: Sequence[grpc.aio.ServerInterceptor], *, is_worker: bool = False
) -> grpc.aio.Server:
    age = _WORKER_CONNECTION_MS if is_worker else _ORCHESTRATOR_CONNECTION_MS
    options = [*_SERVER_OPTIONS, ("grpc.max_connection_age_ms", age)]
    return grpc.aio.server(interceptors=interceptors, options=options)


def call_metadata(key: str, user: str = "") -> Metadata:
    """The headers of one call: who makes it, and the trace that it is part of."""
    headers = {"authorization": f"Bearer {key}"}
    if user:
        headers[USER_HEADER] = user
    propagate.inject(headers)
    return tuple(headers.items())


def _secure_options(target: str) -> list[tuple[str, object]]:
    """A certificate cannot name a list of addresses, so it is checked against the first."""
    scheme, _, addresses = target.partition(":")
    if scheme not in ("ipv4", "ipv6"):
        return [*_CHANNEL_OPTIONS]
    return [*_CHANNEL_OPTIONS, ("grpc.default_authority", addresses.partition(",")[0])]
