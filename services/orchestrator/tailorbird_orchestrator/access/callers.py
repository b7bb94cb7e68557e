"""Who is calling, and for whom they may act."""

import time
from contextvars import ContextVar
from enum import Enum, auto
from functools import partial

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.transport import DEFAULT_USER, USER_HEADER
from tailorbird.v1.account_pb2 import Subject
from tailorbird.v1.orchestrator_pb2 import CreateKeyRequest
from tailorbird_common.rpc.computing import current_tenant
from tailorbird_common.rpc.serving import Headers, Recheck, bearer_key, has_key
from tailorbird_orchestrator.access.metering import Payer, current_payer
from tailorbird_orchestrator.requests.times import micros_in
from tailorbird_orchestrator.store import erasures, keys
from tailorbird_orchestrator.store.database import Database, write_check
from tailorbird_orchestrator.store.names import not_found
from tailorbird_orchestrator.store.schema import Caller

# Whoever runs commands beside the database.
LOCAL = Caller("local", "local")
_MAX_NAME_CHARACTERS = 200


class _KeyKind(Enum):
    OPERATOR = auto()
    PLATFORM = auto()
    BOUND = auto()


# Both are set for the length of one call.
_caller: ContextVar[Caller] = ContextVar("caller")
_key_kind: ContextVar[_KeyKind] = ContextVar("key_kind")


def caller() -> Caller:
    return _caller.get()


def is_bound() -> bool:
    """Whether the call's key acts for one user, whatever a header says."""
    return _key_kind.get() is not _KeyKind.PLATFORM


class Authenticator:
    def __init__(self, database: Database, operator_key: str) -> None:
        """`operator_key` is the private key of a command that has started its own services."""
        self._database = database
        self._operator_key = operator_key

    async def admit(self, headers: Headers) -> Recheck | None:
        """Gives a check that raises once the key is revoked or expired, for a stream to repeat."""
        if has_key(headers, self._operator_key):
            _key_kind.set(_KeyKind.OPERATOR)
            _begin_call(LOCAL, await self._database.read(erasures.latest))
            return None
        key = bearer_key(headers)
        holder, last_erasure = await self._database.read(_look_up, key)
        _key_kind.set(_KeyKind.BOUND if holder.user else _KeyKind.PLATFORM)
        user = holder if holder.user else _user_of(holder, headers.get(USER_HEADER, DEFAULT_USER))
        _begin_call(user, last_erasure)

        async def recheck() -> None:
            await self._database.read(_look_up, key)

        return recheck


def _look_up(db: Connection, key: str) -> tuple[Caller, int]:
    """The key's holder, and the latest erasure: read first, or one could come between unseen."""
    last_erasure, holder = erasures.latest(db), keys.holder_of(db, key)
    if holder is None:
        message = "The API key is missing, wrong or revoked; `tailorbird keys create` makes one."
        raise TailorbirdError(Reason.KEY_REJECTED, message)
    return holder, last_erasure


def _begin_call(user: Caller, last_erasure: int) -> None:
    _caller.set(user)
    current_payer.set(Payer(user))
    current_tenant.set(user.tenant)
    write_check.set(partial(erasures.demand_none_since, user=user, seen=last_erasure))


def resolve(subject: Subject) -> Caller:
    """The user whom a request names, if the call's key may act for them."""
    me, kind = caller(), _key_kind.get()
    if subject.tenant and not subject.user:
        raise TailorbirdError(Reason.BAD_REQUEST, "Name the user as well as the tenant.")
    named = Caller(subject.tenant or me.tenant, subject.user or me.user)
    check_name(named.tenant, "tenant")
    check_name(named.user, "user")
    if named == me or kind is _KeyKind.OPERATOR:
        return named
    if kind is _KeyKind.PLATFORM and named.tenant == me.tenant:
        return _user_of(me, named.user)
    raise not_found("user", named.user)


def is_named(subject: Subject) -> bool:
    """Whether the user was named in the request or its header, and so may be mistyped."""
    by_header = _key_kind.get() is _KeyKind.PLATFORM and caller().user != DEFAULT_USER
    return bool(subject.user) or by_header


def resolve_or_tenant(subject: Subject) -> Caller:
    """With no user named it is a whole tenant, whose user is empty, unless the key is bound."""
    me, kind = caller(), _key_kind.get()
    if subject.user:
        return resolve(subject)
    tenant = subject.tenant or me.tenant
    check_name(tenant, "tenant")
    if tenant != me.tenant and kind is not _KeyKind.OPERATOR:
        raise not_found("tenant", tenant)
    return me if kind is _KeyKind.BOUND else Caller(tenant, "")


def resolve_tenant(name: str) -> str:
    """The tenant that a request names, if the call's key acts for the whole of it."""
    whole = resolve_or_tenant(Subject(tenant=name))
    if whole.user:
        message = "This takes a platform's key, which is not bound to one user."
        raise TailorbirdError(Reason.NOT_ALLOWED, message)
    return whole.tenant


def demand_operator() -> None:
    if _key_kind.get() is not _KeyKind.OPERATOR:
        message = (
            "Keys, plans and tenants are managed beside the database, with TAILORBIRD_TARGET unset."
        )
        raise TailorbirdError(Reason.NOT_ALLOWED, message)


async def create_key(database: Database, request: CreateKeyRequest) -> str:
    demand_operator()
    check_name(request.tenant, "tenant")
    if request.user:
        check_name(request.user, "user")
    expiry = micros_in(request, "expire_time")
    if expiry is not None and expiry <= time.time_ns() // 1000:
        raise TailorbirdError(Reason.BAD_REQUEST, "A key's expiry must be in the future.")
    return await database.write(keys.add, Caller(request.tenant, request.user), expiry)


def check_name(name: str, noun: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= _MAX_NAME_CHARACTERS):
        message = f"A {noun}'s name is 1 to {_MAX_NAME_CHARACTERS} printable characters."
        raise TailorbirdError(Reason.BAD_REQUEST, message)


def _user_of(platform: Caller, user: str) -> Caller:
    check_name(user, "user")
    named = Caller(platform.tenant, user)
    if named == LOCAL:
        message = "Only a key made with `--tenant local --user local` acts for this machine's user."
        raise TailorbirdError(Reason.NOT_ALLOWED, message)
    return named
