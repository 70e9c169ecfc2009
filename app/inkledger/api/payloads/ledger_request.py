"""Reads the options and uploads of the ledger routes, and describes them for OpenAPI."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec
from fastapi import Request
from msgspec import Meta
from msgspec.structs import FieldInfo, fields

from inkledger.api.http.bodies import read_upload
from inkledger.api.http.openapi import FILE, schema_of
from inkledger.api.http.parsing import as_options
from inkledger.api.payloads.ledger_memory import Sent
from inkledger.api.payloads.ledger_work import Asked, Order
from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.options import ReadOptions
from inkledger.ledger.shapes import Answer
from inkledger.tables.source import Source

FILE_PARTS = {
    "files": "The ledgers.",
    "answers_from": "Reviewed files, such as last year's, whose answers carry over.",
    "chart": "A district's own tables of code and title.",
    "pupils": "A file of names and pupil counts.",
}
JSON_PARTS = {
    "answers": ("[]", '`[{"file": "a.csv", "line": 1, "labels": {"Use": "Instruction"}}]`'),
    "options": ("{}", 'One file\'s own reading options: `{"a.csv": {"sheet": ["2026"]}}`'),
}

S = TypeVar("S", bound=msgspec.Struct)
T = TypeVar("T")


class Uploads(msgspec.Struct, frozen=True):
    name: Annotated[str | None, Meta(description="A file name for a raw body.")] = None
    kept: Annotated[
        tuple[str, ...],
        Meta(description="`DIGEST:NAME` of a ledger sent lately, in place of its content."),
    ] = ()


async def read_order(request: Request, asked: type[Asked]) -> Order:
    """An option may come in the query or as a form field. One left empty is not given."""
    upload = await read_upload(request, "max_ledger_bytes")
    given: dict[str, list[str]] = defaultdict(list)
    pairs = [(name, value) for name, values in upload.fields.items() for value in values]
    for name, value in (*request.query_params.multi_items(), *pairs):
        given[name] += [value] if value else []
    texts = {
        part: [*map(str.encode, given.pop(part, []))]
        + [file.content for file in upload.files if file.field == part and file.content]
        for part in JSON_PARTS
    }
    sent, shared, question = _take(given, Uploads), _take(given, ReadOptions), _take(given, asked)
    for name in (name for name, values in given.items() if values):
        if name in FILE_PARTS:
            raise InputError(f"Send `{name}` as a file, with a file name.", field=name)
        nearest = closest(name, [field.encode_name for field in _parameters(asked)])
        raise InputError(f"There is no option {excerpt(name)}. Did you mean {nearest}?", field=name)

    files = [file for file in upload.files if file.field not in JSON_PARTS]
    parts: dict[str, list[Source]] = {part: [] for part in FILE_PARTS}
    for file in files:
        if file.field not in _parts(asked):
            nearest = closest(file.field, _parts(asked))
            raise InputError(f"No file goes under {excerpt(file.field)}. Did you mean {nearest}?")
        name = sent.name[:200] if sent.name and len(files) == 1 else file.name
        parts[file.field].append(Source(name, file.content))
    kept = [Sent(one.partition(":")[0], one.partition(":")[2] or "the upload") for one in sent.kept]
    answers = [one for text in texts["answers"] for one in _decoded(text, list[Answer], "answers")]
    order = Order(question, kept, parts, [], answers)
    if not order.names:
        raise InputError("Send a ledger, as the body or as multipart `files`.", field="files")
    if len(parts["pupils"]) > 1:
        raise InputError("Send one file of pupil counts.", field="pupils")
    charts = (*shared.chart, *(file.name for file in parts["chart"]))
    shared = msgspec.structs.replace(shared, chart=tuple(dict.fromkeys(charts)))
    return replace(order, options=_options_of_each(order.names, shared, texts["options"]))


def _options_of_each(
    names: list[str], shared: ReadOptions, texts: list[bytes]
) -> list[ReadOptions]:
    found = dict.fromkeys(names, shared)
    for text in texts:
        for name, own in _decoded(text, dict[str, dict[str, Any]], "options").items():
            if name not in found:
                raise InputError(f"`options` names {excerpt(name)}, which was not sent.")
            for option in own.keys() - set(ReadOptions.__struct_fields__):
                raise InputError(f"There is no option {excerpt(option)}.", field="options")
            found[name] = as_options(msgspec.to_builtins(found[name]) | own, ReadOptions)
    return [found[name] for name in names]


def _take(given: dict[str, list[str]], struct: type[S]) -> S:
    own = {
        field.encode_name: values if _is_list(field) else values[-1]
        for field in fields(struct)
        if (values := given.pop(field.encode_name, None))
    }
    return as_options(own, struct)


def _decoded(text: bytes, shape: type[T], part: str) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"The {part} cannot be read: {str(error)[:160]}.", field=part) from None


def _is_list(field: FieldInfo) -> bool:
    return get_origin(get_args(field.type)[0]) is tuple


def _parameters(asked: type[msgspec.Struct]) -> list[FieldInfo]:
    return [field for struct in (asked, ReadOptions, Uploads) for field in fields(struct)]


def _parts(asked: type[msgspec.Struct]) -> list[str]:
    return [part for part in FILE_PARTS if part != "pupils" or part in asked.__struct_fields__]


def described(asked: type[msgspec.Struct]) -> dict[str, Any]:
    """The OpenAPI description of what `read_order` reads."""
    parameters = []
    for field in _parameters(asked):
        schema = schema_of(field.type)
        meaning = schema.pop("description")
        (schema,) = [one for one in schema.get("anyOf", [schema]) if one.get("type") != "null"]
        schema.pop("title", None)
        schema |= {"default": field.default} if field.default else {}
        parameter = {"name": field.encode_name, "in": "query", "description": meaning}
        parameters.append(parameter | {"schema": schema})
    # Without a default, the form in /docs fills a list of files with the word "string".
    parts: dict[str, Any] = {
        part: {"type": "array", "items": FILE, "description": FILE_PARTS[part]}
        | ({} if part == "files" else {"default": []})
        for part in _parts(asked)
    }
    for part, (empty, meaning) in JSON_PARTS.items():
        parts[part] = {"type": "string", "description": f"JSON. {meaning}.", "example": empty}
    example = "School,Account,Budget\nAlder,Textbooks,4800\nBirch,Textbooks,5200\n"
    if "after" in asked.__struct_fields__:
        example = "Year,Account,Amount\n2025,Textbooks,4800\n2026,Textbooks,5200\n"
    content = {
        "multipart/form-data": {"schema": {"type": "object", "properties": parts}},
        "text/csv": {"schema": {"type": "string"}, "example": example},
        "application/octet-stream": {"schema": FILE},
    }
    return {"parameters": parameters, "requestBody": {"required": True, "content": content}}
