"""What is wrong with a value that a validator refused, in our own words."""

from pydantic_core import ErrorDetails

from fliplog.domain.commands import AGENT_ID_RULE, WHOLE_AGENT_ID

_WHOLE, _NUMBER, _OBJECT = "must be a whole number", "must be a number", "must be a JSON object"
_RULES = {
    "missing": "is missing",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "multiple_of": "must be a multiple of {multiple_of}",
    "int_type": _WHOLE,
    "int_parsing": _WHOLE,
    "int_from_float": _WHOLE,
    "int_parsing_size": "has too many digits",
    "float_type": _NUMBER,
    "float_parsing": _NUMBER,
    "finite_number": _NUMBER,
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "string_type": "must be text",
    "string_unicode": "must be valid Unicode",
    "string_too_short": "is too short: the least length is {min_length}",
    "string_too_long": "is too long: the greatest length is {max_length}",
    "string_pattern_mismatch": "has a character that is not allowed there, or the wrong length",
    "too_short": "has too few items: the least is {min_length}",
    "too_long": "has too many items: the most is {max_length}",
    "list_type": "must be a list",
    "tuple_type": "must be a list",
    "dict_type": _OBJECT,
    "model_type": _OBJECT,
    "model_attributes_type": _OBJECT,
    "json_invalid": "is not JSON",
    "literal_error": "must be {expected}",
    "union_tag_invalid": "must have a {discriminator} that is one of {expected_tags}",
    "union_tag_not_found": "must have a {discriminator}",
    "value_error": "is not valid: {error}",
}


def broken_rule(invalid: ErrorDetails) -> str:
    """The rest of a sentence that begins with the value's name, as "must be at most 365"."""
    context = invalid.get("ctx", {})
    if context.get("pattern") == WHOLE_AGENT_ID:
        return f"must have {AGENT_ID_RULE}"
    return _RULES.get(invalid["type"], "is not valid").format_map(context).rstrip(".")
