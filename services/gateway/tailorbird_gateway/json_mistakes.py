"""Saying which field of a request is wrong, by the proto's names, and never quoting its values."""

import json
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

_SCALARS = {
    FieldDescriptor.TYPE_STRING: "a string",
    FieldDescriptor.TYPE_BYTES: "a string in base64",
    FieldDescriptor.TYPE_BOOL: "true or false",
    FieldDescriptor.TYPE_INT32: "a whole number of 32 bits",
}


def explain_json(message: Descriptor, text: str | bytes) -> str:
    """For a text that protobuf has refused."""
    try:
        mistake = _mistake_in(message, json.loads(text), "")
    except (ValueError, RecursionError):
        mistake = ""
    return mistake or f"The request is not a valid {message.name} in JSON."


def _mistake_in(message: Descriptor, data: Any, path: str) -> str:
    subject = f"The field {path}" if path else "The request"
    if not isinstance(data, dict):
        return f"{subject} must be an object."
    fields = {**message.fields_by_name, **message.fields_by_camelcase_name}
    for name, value in data.items():
        if name not in fields:
            known = ", ".join(field.json_name for field in message.fields) or "none"
            return f"{subject} has an unknown field. It takes: {known}."
        if not _parses(message, {name: value}):
            return _mistake_at(fields[name], value, f"{path}.{fields[name].json_name}".lstrip("."))
    for oneof in message.oneofs:
        if sum(field.name in data or field.json_name in data for field in oneof.fields) > 1:
            return f"{subject} takes only one of {', '.join(f.json_name for f in oneof.fields)}."
    return ""


def _mistake_at(field: FieldDescriptor, value: Any, path: str) -> str:
    inner, holder = field.message_type, field.containing_type
    if inner and inner.full_name == "google.protobuf.Timestamp":
        return f"The field {path} must be a time such as 2027-01-31T09:00:00Z."
    if inner and (inner.GetOptions().map_entry or inner.file.package == "google.protobuf"):
        return f"The field {path} is not of the form that the API gives for it."
    if field.is_repeated and holder:
        if not isinstance(value, list):
            return f"The field {path} must be a list."
        index = next(n for n, one in enumerate(value) if not _parses(holder, {field.name: [one]}))
        value, path = value[index], f"{path}[{index}]"
    if inner:
        return _mistake_in(inner, value, path)
    if field.enum_type:
        return f"The field {path} must be one of {', '.join(field.enum_type.values_by_name)}."
    return f"The field {path} must be {_SCALARS.get(field.type, 'a number')}."


def _parses(message: Descriptor, data: dict[str, Any]) -> bool:
    try:
        json_format.ParseDict(data, GetMessageClass(message)())
    except (json_format.ParseError, OverflowError):
        return False
    return True
