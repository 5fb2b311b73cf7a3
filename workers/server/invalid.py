"""What is wrong with a request's input: in a line for a programmer, and in a sentence for each field of a form."""

from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError

_MOST_FIELDS = 20
_SENTENCES = {
    "missing": "Fill this in.",
    "string_too_short": "Fill this in.",
    "string_too_long": "Use at most {max_length:,} characters.",
    "too_long": "Give at most {max_length:,}.",
    "greater_than_equal": "Give {ge:,g} or more.",
    "less_than_equal": "Give {le:,g} or less.",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "Give a whole number."),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "Give a number."),
}


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def describe(error: RequestValidationError) -> tuple[str, dict[str, str]]:
    if isinstance(error.body, bytes):
        return "the body must be JSON, sent with `Content-Type: application/json`", {}
    first = (faults := error.errors())[0]
    if first["type"] == "json_invalid":
        return f"the body is not valid JSON: {first['ctx']['error']} at character {first['loc'][-1]}", {}
    fields = {str(fault["loc"][1])[:200]: _advice(fault) for fault in faults[:_MOST_FIELDS] if fault["loc"][1:]}
    return f"{'.'.join(map(str, first['loc']))[:200]}: {_cause(first)}", fields


def _cause(fault: Mapping[str, Any]) -> str:
    return fault["msg"].removeprefix("Value error, ")


def _advice(fault: Mapping[str, Any]) -> str:
    known = _SENTENCES.get(fault["type"])
    return known.format(**fault.get("ctx", {})) if known else sentence(_cause(fault))
