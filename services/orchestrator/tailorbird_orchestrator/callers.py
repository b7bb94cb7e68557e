"""Who is calling."""

from contextvars import ContextVar

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.transport import USER_HEADER
from tailorbird_common.serving import Headers, bearer_key, has_key
from tailorbird_orchestrator.store import keys
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.schema import Caller

LOCAL = Caller("local", "local")
_MAX_NAME_CHARACTERS = 200

# Both are set for the length of one call.
_caller: ContextVar[Caller] = ContextVar("caller")
_is_operator: ContextVar[bool] = ContextVar("is_operator", default=False)


def caller() -> Caller:
    return _caller.get()


class Doorman:
    def __init__(self, database: Database, operator_key: str) -> None:
        """`operator_key` is the private key of a command that has started its own services."""
        self._database = database
        self._operator_key = operator_key

    async def admit(self, headers: Headers) -> None:
        if has_key(headers, self._operator_key):
            _is_operator.set(True)
            _caller.set(LOCAL)
            return
        holder = await self._database.read(keys.holder_of, bearer_key(headers))
        if holder is None:
            message = "The API key is missing or wrong; `tailorbird keys create` makes one."
            raise TailorbirdError(Reason.KEY_REJECTED, message)
        # A key that is bound to a user acts for that user, whatever a header says.
        user = holder.user or headers.get(USER_HEADER, "default")
        check_name(user, "user")
        _caller.set(Caller(holder.tenant, user))


async def create_key(database: Database, tenant: str, user: str) -> str:
    if not _is_operator.get():
        message = "Keys are made beside the database, with TAILORBIRD_TARGET unset."
        raise TailorbirdError(Reason.NOT_ALLOWED, message)
    check_name(tenant, "tenant")
    if user:
        check_name(user, "user")
    return await database.write(keys.add, Caller(tenant, user))


def check_name(name: str, noun: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= _MAX_NAME_CHARACTERS):
        message = f"A {noun}'s name is 1 to {_MAX_NAME_CHARACTERS} printable characters."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
