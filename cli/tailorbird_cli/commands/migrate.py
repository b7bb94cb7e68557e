"""Bringing a mesh's database up to date before its replicas start."""

from contextlib import closing

from tailorbird import Reason, TailorbirdError
from tailorbird_cli.views.screen import say


def migrate() -> None:
    """Create or upgrade the tables at TAILORBIRD_DATABASE_URL. It is safe to repeat."""
    import asyncio

    from tailorbird_common.settings import Settings
    from tailorbird_orchestrator.coordination import engine
    from tailorbird_orchestrator.store.database import Database
    from tailorbird_orchestrator.store.schema import REVISION

    settings = Settings.from_environment()
    if not settings.database_url:
        # A job with an empty secret must fail, or the mesh would keep its data in containers.
        message = "Set TAILORBIRD_DATABASE_URL; the local store upgrades itself when it is opened."
        raise TailorbirdError(Reason.BAD_SETTING, message)
    with closing(Database(settings)) as database:
        asyncio.run(database.migrate())
        asyncio.run(engine.migrate(database))
    say(f"The database is up to date, at revision {REVISION}.")
