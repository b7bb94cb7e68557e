"""The workers, found by name, so that a process loads only those that it uses."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from tailorbird_common.loading import load
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.admission import admit_to_worker
from tailorbird_common.rpc.serving import Service
from tailorbird_common.settings import Settings


def worker_service(name: str, settings: Settings, model: ModelClient) -> Service:
    title = f"{name.title()}Service"

    def make() -> object:
        return getattr(load(f"tailorbird_{name}.service"), title)(settings, model)

    add = getattr(load(f"tailorbird.v1.{name}_pb2_grpc"), f"add_{title}Servicer_to_server")
    return Service(
        load(f"tailorbird.v1.{name}_pb2").DESCRIPTOR,
        partial(add, _LazyServicer(make)),
        admit_to_worker(settings.mesh_token.get_secret_value(), settings.worker_calls),
        max_calls=settings.worker_calls,
    )


class _LazyServicer:
    """Makes its servicer at the first call, as most commands never call most workers."""

    def __init__(self, make: Callable[[], object]) -> None:
        self._servicer = cache(make)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda request, context: getattr(self._servicer(), method)(request, context)
