"""Asking the user directly: the MCP client shows a form that the model does not fill in."""

from typing import Any

from mcp.server.mcpserver import Context, Elicit
from pydantic import BaseModel, Field, create_model

from tailorbird_cli.agent.results import Row

_MESSAGE = (
    "Tailorbird did not apply these changes to your resume. "
    "Tick only those that are true, and that you want."
)
_FIELD_PREFIX = "edit_"


def can_ask(context: Context[Any, Any]) -> bool:
    ways = context.client_capabilities.elicitation if context.client_capabilities else None
    # In MCP, an empty elicitation capability means that the client shows forms.
    return ways is not None and (ways.form is not None or ways.url is None)


def form_for(edits: list[Row]) -> Elicit[BaseModel]:
    """One box for each edit, and none ticked."""
    boxes: dict[str, Any] = {_FIELD_PREFIX + edit["id"]: (bool, _box(edit)) for edit in edits}
    return Elicit(_MESSAGE, create_model("Confirmation", **boxes))


def ticked_ids(form: BaseModel) -> list[str]:
    return [name.removeprefix(_FIELD_PREFIX) for name, is_ticked in form if is_ticked]


def _box(edit: Row) -> Any:
    yours = filter(None, [edit.get("before"), *edit.get("takes_in", [])])
    notes = [*(f"Yours: “{line}”" for line in yours), *edit.get("why", [])]
    title = edit.get("after") or ("Leave this line out" if "before" in edit else "A new order")
    return Field(default=False, title=title, description=" ".join(notes))
