"""Conditions on the values of keyed memories."""

import json

from django.db.models import BooleanField, F, Func, JSONField, Q, Value
from django.db.models.functions import Cast, Coalesce

from apps.memories.inputs import Comparison, ValueCondition
from apps.memories.keys.merging import is_number

_OPERATORS = {Comparison.EQ: "=", Comparison.NE: "<>", Comparison.CONTAINS: "@>"}
_ORDERINGS = {Comparison.GT: ">", Comparison.GTE: ">=", Comparison.LT: "<", Comparison.LTE: "<="}


def meeting(condition: ValueCondition) -> Q:
    steps = map(Value, condition.path)
    found = Func(F("value"), *steps, function="jsonb_extract_path") if condition.path else F("value")
    part = Coalesce(found, as_json(None), output_field=JSONField())
    if operator := _OPERATORS.get(condition.comparison):
        operand = as_json(condition.operand)
        return Q(Func(part, operand, template="(%(expressions)s)", arg_joiner=operator, output_field=BooleanField()))

    # Beside a number, "10" is a number too. Other types that differ never match, and raise nothing.
    conversion = ".double()" if is_number(condition.operand) else ""
    test = f"strict $ ? (@{conversion} {_ORDERINGS[condition.comparison]} $operand)"
    path = Func(Value(test), template="%(expressions)s::jsonpath")
    operands = as_json({"operand": condition.operand})
    return Q(Func(part, path, operands, function="jsonb_path_exists", output_field=BooleanField()))


def as_json(value: object) -> Cast:
    return Cast(Value(json.dumps(value)), JSONField())
