"""A worker takes a call that has the mesh token, unless its tenant has too many under way."""

import asyncio
import hashlib
import math
import secrets
from collections import Counter

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.rpc.computing import current_tenant
from tailorbird_common.rpc.serving import Admit, Headers, require_token

_TENANT_HEADER = "tailorbird-tenant"
# The rest of a replica's capacity is kept for other tenants.
_SHARE_OF_ONE_TENANT = 7 / 8


def tenant_header() -> tuple[str, str]:
    """A digest, as a name may hold what a header cannot."""
    return _TENANT_HEADER, hashlib.sha256(current_tenant.get().encode()).hexdigest()[:32]


def admit_to_worker(token: str, max_calls: int) -> Admit:
    check_token, replica = require_token(token), secrets.token_hex(4)
    calls: Counter[str] = Counter()

    def leave(tenant: str) -> None:
        nonlocal calls
        calls -= Counter([tenant])

    async def admit(headers: Headers) -> None:
        await check_token(headers)
        tenant = headers.get(_TENANT_HEADER, "")
        if calls[tenant] >= math.ceil(max_calls * _SHARE_OF_ONE_TENANT):
            raise TailorbirdError(Reason.WORKER_FULL, f"Replica {replica} is full for this tenant.")
        current_tenant.set(tenant)
        calls[tenant] += 1
        # gRPC gives each call a task of its own.
        call = asyncio.current_task()
        assert call
        call.add_done_callback(lambda _: leave(tenant))

    return admit
