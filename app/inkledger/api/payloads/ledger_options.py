"""The options and uploads of the ledger routes."""

from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar, get_origin

import msgspec
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from inkledger.api.http.bodies import File, Upload, read_upload
from inkledger.api.http.openapi import FILE
from inkledger.errors import InputError, closest, excerpt
from inkledger.ledger.shapes import Answer

MOST_LINES_DESCRIBED = 1000
FILE_PARTS = {
    "files": "The ledgers.",
    "answers_from": "Reviewed files, such as last year's, whose answers carry over by wording.",
    "pupils": "A file with each group's name and pupil count.",
}


class ReadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    amount: list[str] = Field([], description="The column of dollars. Several are added.")
    text: list[str] = Field([], description="The columns that describe the lines.")
    decimal: Literal[".", ","] | None = Field(None, description="Settles what 1.234 means.")
    sheet: list[str] = Field([], description="Read only these sheets.")
    name: str | None = Field(None, max_length=200, description="A file name for a raw body.")


class ClassifyOptions(ReadOptions):
    review: int = Field(200, ge=0, description="How many lines get a review order.")
    format: Literal["csv", "xlsx", "json"] | None = Field(
        None, description="By default what `Accept` asks for, or else CSV."
    )


class QuestionOptions(ReadOptions):
    label: str = Field("Function", description="The label whose classes are compared.")
    by: list[str] = Field([], description="The column of groups. Without it, each file is one.")
    group: list[str] = Field([], description="Keep only these groups.")
    matching: str | None = Field(None, description="Keep only the lines with these words.")


class CompareOptions(QuestionOptions):
    subject: str | None = Field(None, alias="class", description="The class to give a verdict on.")
    format: Literal["json", "csv", "html"] | None = Field(
        None, description="By default what `Accept` asks for, or else JSON. HTML is the report."
    )


class LinesOptions(QuestionOptions):
    subject: str | None = Field(None, alias="class", description="By default the largest class.")
    offset: Annotated[int, Field(ge=0)] = 0
    limit: Annotated[int, Field(ge=1, le=MOST_LINES_DESCRIBED)] = 50


Options = TypeVar("Options", bound=ReadOptions)


@dataclass(frozen=True)
class Order(Generic[Options]):
    """All that a request asks for, in a form that passes to another process."""

    options: Options
    files: list[File]
    answers: list[Answer]

    def part(self, field: str) -> list[File]:
        return [file for file in self.files if file.field == field]

    def name_of(self, file: File) -> str:
        return (self.options.name if len(self.files) == 1 else None) or file.name


async def read_order(request: Request, query: Options, *, comparing: bool) -> Order[Options]:
    upload = await read_upload(request, "max_ledger_bytes")
    answers = [
        *map(str.encode, upload.fields.pop("answers", [])),
        *(file.content for file in upload.files if file.field == "answers"),
    ]
    options = with_form_fields(query, upload)
    files = [file for file in upload.files if file.field != "answers"]
    for file in files:
        if file.field not in parts_of(comparing=comparing):
            nearest = closest(file.field, parts_of(comparing=comparing))
            raise InputError(f"No file goes under {excerpt(file.field)}. Did you mean {nearest}?")
    order = Order(options, files, [answer for text in answers for answer in parse_answers(text)])
    if not order.part("files"):
        raise InputError("Send a ledger, as the body or as multipart `files`.", field="files")
    if not comparing and len(order.part("files")) > 1:
        raise InputError("This route takes one ledger at a time.", field="files")
    if len(order.part("pupils")) > 1:
        raise InputError("Send one file of pupil counts.", field="pupils")
    return order


def parts_of(*, comparing: bool) -> list[str]:
    return [part for part in FILE_PARTS if comparing or part != "pupils"]


def with_form_fields(query: Options, upload: Upload) -> Options:
    """An option may come as a form field too. One left empty, as forms send them, is not given."""
    model = type(query)
    lists = {name for name, f in model.model_fields.items() if get_origin(f.annotation) is list}
    given = query.model_dump(by_alias=True)
    for name, values in upload.fields.items():
        if filled := list(filter(None, values)):
            if name in FILE_PARTS:
                raise InputError(f"Send `{name}` as a file, with a file name.", field=name)
            given[name] = given[name] + filled if name in lists else filled[-1]
    try:
        return model.model_validate(given)
    except ValidationError as error:
        faults = [{**fault, "loc": ("form", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None


def parse_answers(text: bytes) -> list[Answer]:
    try:
        return msgspec.json.decode(text or b"[]", type=list[Answer])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        message = f"The answers cannot be read: {str(error)[:160]}."
        raise InputError(message, field="answers") from None


def request_body(*, comparing: bool) -> dict[str, Any]:
    """The OpenAPI description of what `read_order` reads."""
    parts: dict[str, Any] = {
        part: {"type": "array", "items": FILE, "description": FILE_PARTS[part]}
        for part in parts_of(comparing=comparing)
    }
    parts["answers"] = {
        "type": "string",
        "description": 'JSON: `[{"file": "a.csv", "line": 1, "labels": {"Use": "Instruction"}}]`.',
        "example": "[]",
    }
    example = "School,Account,Amount\nAlder,Textbooks,4800\nBirch,Textbooks,5200\n"
    content = {
        "multipart/form-data": {
            "schema": {"type": "object", "required": ["files"], "properties": parts}
        },
        "text/csv": {"schema": {"type": "string"}, "example": example},
        "application/octet-stream": {"schema": FILE},
    }
    return {"requestBody": {"required": True, "content": content}}
