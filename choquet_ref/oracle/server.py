"""Reference values over the protocol."""

import json
from dataclasses import replace
from typing import Final

from choquet_ref._core.checks import InputError, require
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.expectation import reference_result
from choquet_ref.oracle.declaring.kinds import Json, as_doubles
from choquet_ref.oracle.gradients.twins import GRADIENTS

MAX_REQUEST_BYTES: Final = 1 << 24

_SERVED: Final = {**OPERATIONS, **GRADIENTS}


def reply_line(line: str | bytes) -> str:
    """The reply to one line of input, however bad."""
    try:
        require(len(line) <= MAX_REQUEST_BYTES, f"it is over {MAX_REQUEST_BYTES:,} bytes long")
        request = json.loads(line)
        require(isinstance(request, dict), "it is not a JSON object")
        if type(request.get("id")) is not int:
            json.dumps(request.get("id"), allow_nan=False)
    except (ValueError, RecursionError) as error:
        return json.dumps({"id": None, "error": f"cannot read the request: {error}"})
    return json.dumps({"id": request.get("id"), **_reply(request.get("op"), request.get("args"))})


def _reply(name: Json, args: Json) -> dict[str, Json]:
    if not isinstance(name, str):
        return {"error": '"op" must be the name of an operation'}
    if name not in _SERVED:
        return {"unsupported": True}
    if not isinstance(args, dict):
        return {"error": '"args" must be an object'}
    operation = _SERVED[name]
    if operation.also_served:
        operation = replace(operation, arguments={**operation.arguments, **operation.also_served})
    try:
        result = as_doubles(reference_result(operation, {**operation.defaults, **args}))
        if "cotangent" in args:
            count = len(operation.send(args)["cotangent"])
            require(len(args["cotangent"]) == count, f"cotangent must have {count} numbers")
        return {"result": result}
    except InputError as error:
        return {"error": str(error)}
    except (ArithmeticError, ValueError):
        return {"error": "a value is past the range of a double"}
