"""Turns JSON bodies and query strings into typed values, or into errors that say where."""

import codecs
import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from fastapi import Request
from starlette.exceptions import HTTPException

from inkledger.errors import InputError, closest, excerpt
from inkledger.limits import Limits

T = TypeVar("T")
Options = TypeVar("Options", bound=msgspec.Struct)

# `curl -d` and a browser's `fetch` label JSON as a form and as plain text.
JSON_TYPES = ("application/json", "", "application/x-www-form-urlencoded", "text/plain")
BYTE = re.compile(r"\(byte (\d+)\)")
NOT_FINITE = re.compile(rb"NaN|-?Infinity")
HALF_A_PAIR = re.compile(rb"\\u[dD][89abAB]\w\w(?!\\u)")
LAST_KEY = re.compile(rb'"([^"]*)"\s*:\s*-?$')
MESSAGE_LENGTH = 160


class Item:
    """Stands for one image or row in a request's type, so that each is checked as it is read."""


def require_json(media_type: str, others: str) -> None:
    if media_type not in JSON_TYPES and not media_type.endswith("+json"):
        raise HTTPException(
            415, f"Cannot read a body of type {excerpt(media_type)}. Send JSON, {others}."
        )


def parse_query(request: Request, options: type[Options]) -> Options:
    if not request.scope["query_string"]:
        return options()
    given = dict(request.query_params)
    for name in given.keys() - set(options.__struct_fields__):
        nearest = closest(name, options.__struct_fields__)
        raise InputError(f"There is no parameter {excerpt(name)}. Did you mean {nearest}?")
    return as_options(given, options)


def as_options(given: dict[str, Any], options: type[Options]) -> Options:
    try:
        return msgspec.convert(given, options, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        name = place.rstrip("`")
        message = f"The parameter {name} is not valid: {cause[:MESSAGE_LENGTH]}."
        raise InputError(message, field=name) from None


def parse_json(body: bytes, shape: type[T]) -> T:
    return _decode(body, msgspec.json.Decoder(shape), lambda: None, "")


def parse_items(
    body: bytes,
    shape: type,
    read: Callable[[Any, int], T],
    limits: Limits,
    *,
    float_hook: Callable[[str], float] | None = None,
) -> list[T]:
    """`read(value, position)` of each `Item` in a struct with one field, a list of them.

    Going item by item stops at the batch limit, and lets other threads run in between.
    """
    name = shape.__struct_fields__[0]  # type: ignore[attr-defined]
    items: list[T] = []
    placeholder = Item()

    def take(_: type, value: Any) -> Item:
        if len(items) == limits.max_batch:
            limits.check("max_batch", len(items) + 1, f"{name} in the request")
        items.append(read(value, len(items)))
        return placeholder

    decoder: Any = msgspec.json.Decoder(shape, dec_hook=take, float_hook=float_hook)
    if len(getattr(_decode(body, decoder, lambda: len(items), name), name)) != len(items):
        raise InputError(f'The body has "{name}" twice.', field=name)
    return items


def _decode(
    body: bytes, decoder: msgspec.json.Decoder[T], position: Callable[[], int | None], name: str
) -> T:
    body = body.removeprefix(codecs.BOM_UTF8)
    try:
        return decoder.decode(body)
    except UnicodeDecodeError:
        raise InputError("The body is not UTF-8 text.", row=position()) from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply.") from None
    except msgspec.DecodeError as error:
        raise _explain(str(error), body, position(), name) from None


def _explain(cause: str, body: bytes, row: int | None, name: str) -> InputError:
    place = "The body" if row is None else f"{name}[{row}]"
    if "out of range" in cause:
        return InputError(f"{place} has a number that is too large.", row=row)
    if "surrogate" in cause or ("truncated" in cause and HALF_A_PAIR.search(body)):
        return InputError(f"{place} has half of a surrogate pair, which is not text.", row=row)
    if (byte := BYTE.search(cause)) and NOT_FINITE.match(body, at := int(byte[1])):
        key = LAST_KEY.search(body[max(at - 100, 0) : at])
        field = key[1].decode(errors="replace") if key else None
        where = f" in {excerpt(field)}" if field else ""
        advice = "Send a finite number, or null for none" if field else "Send finite numbers"
        return InputError(f"{place} has NaN or Infinity{where}. {advice}.", row=row, field=field)
    if len(cause) > MESSAGE_LENGTH:
        cause = cause[:MESSAGE_LENGTH] + "…"
    if not body:
        cause = "it is empty"
    form = f' Send {{"{name}": [...]}}.' if name else ""
    return InputError(f"The body cannot be read: {cause}.{form}", row=row or None)


def json_type(value: object) -> str:
    names = {str: "text", bool: "true or false", dict: "an object", list: "a list"}
    return "null" if value is None else names.get(type(value), "a number")
