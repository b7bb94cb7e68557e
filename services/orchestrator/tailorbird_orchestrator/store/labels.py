"""Runs' labels. They are in a run's options, and in rows to search by."""

import re
from collections.abc import Mapping

from sqlalchemy import ColumnElement, Connection, exists, insert

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.run_pb2 import Run
from tailorbird_orchestrator.store.schema import Caller, run_labels, runs

_MAX_LABELS = 16
_MAX_VALUE_CHARACTERS = 200
_NAME = re.compile(r"[\w.-]{1,63}", re.ASCII)


def check(labels: Mapping[str, str]) -> None:
    if len(labels) > _MAX_LABELS:
        message = f"A run has at most {_MAX_LABELS} labels."
    elif not all(map(_NAME.fullmatch, labels)):
        message = "A label's name is 1 to 63 ASCII letters, digits, underscores, hyphens or dots."
    elif not all(
        len(one) <= _MAX_VALUE_CHARACTERS and one.isprintable() for one in labels.values()
    ):
        message = f"A label's value is at most {_MAX_VALUE_CHARACTERS} printable characters."
    else:
        return
    raise TailorbirdError(Reason.BAD_REQUEST, message)


def add(db: Connection, caller: Caller, run: Run) -> None:
    whose = {"run_id": run.id, **caller.columns}
    if rows := [
        whose | {"name": name, "value": value} for name, value in run.options.labels.items()
    ]:
        db.execute(insert(run_labels), rows)


def conditions(labels: Mapping[str, str]) -> list[ColumnElement[bool]]:
    """One for each label that a run must have."""
    check(labels)
    of_run = exists().where(run_labels.c.run_id == runs.c.id)
    return [
        of_run.where(run_labels.c.name == name, run_labels.c.value == value)
        for name, value in labels.items()
    ]
