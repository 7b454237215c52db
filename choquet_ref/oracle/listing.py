"""The operations in words: for the terminal, and as the page spec/operations.md."""

import json
from collections.abc import Iterator, Sequence

from choquet_ref.oracle.catalogue import HABITS, OPERATIONS
from choquet_ref.oracle.checking.expectation import reference_result
from choquet_ref.oracle.declaring.kinds import Json, Listed, as_doubles, kind_text
from choquet_ref.oracle.declaring.operation import Operation

_LONGEST_EXAMPLE = 420


def operation_document(operation: Operation) -> Json:
    parts = [*operation.arguments.items(), ("result", operation.result)]
    return {
        "name": operation.name,
        "clause": operation.clause,
        "summary": operation.summary,
        "arguments": {name: kind_text(kind) for name, kind in operation.arguments.items()},
        "defaults": dict(operation.defaults),
        "result": kind_text(operation.result),
        "layouts": {name: k.layout for name, k in parts if isinstance(k, Listed) and k.layout},
        "bound": operation.bound.formula if operation.bound else "0",
        "laws": {law.name: law.statement for law in operation.laws},
        "conventions": [habit.name for habit in operation.habits if habit.is_convention],
    }


def operation_lines(operation: Operation) -> Iterator[str]:
    """Markdown that also reads well as plain text."""
    facts = operation_document(operation)
    layouts = {name: f", {layout}" for name, layout in facts["layouts"].items()}
    yield from (f"## {operation.name}", "", f"Clause {operation.clause}. {operation.summary}", "")
    for name, kind in facts["arguments"].items():
        default = f"; `serve` assumes `{json.dumps(facts['defaults'].get(name))}`"
        yield f"- `{name}`: `{kind}`{layouts.get(name, '')}{default * (name in facts['defaults'])}"
    for name, wider in operation.also_served.items():
        yield f"- As `{name}`, `serve` also takes `{kind_text(wider)}`."
    yield f"- **Result**: `{facts['result']}`{layouts.get('result', '')}"
    if operation.bound:
        yield f"- **Error bound**: `E = {facts['bound']}`"
    if operation.replays_doubles:
        yield "- Defined on doubles, and not checked in single precision."
    yield from (f"- Law `{name}`: {statement}" for name, statement in facts["laws"].items())
    if facts["conventions"]:
        yield "- Conventions: " + ", ".join(f"`{name}`" for name in facts["conventions"])
    # A square example would not show which axis is which.
    valid = (vector.args for vector in operation.vectors if "invalid" not in vector.flags)
    matrices = layouts.keys() & operation.arguments.keys()
    args = min(valid, key=lambda args: sum(_is_square(args[name]) for name in matrices))
    request = json.dumps({"id": 1, "op": operation.name, "args": operation.send(args)})
    reply = json.dumps({"id": 1, "result": as_doubles(reference_result(operation, args))})
    if len(reply) <= _LONGEST_EXAMPLE:
        yield from ("", "```text", f"> {request}", f"< {reply}", "```")


def _is_square(matrix: Json) -> bool:
    return not matrix or len(matrix) == len(matrix[0])


def habit_rows(is_convention: bool) -> Sequence[tuple[str, str]]:
    habits = sorted(HABITS.values(), key=lambda habit: habit.name)
    return [(h.name, h.description) for h in habits if h.is_convention == is_convention]


def operations_page() -> str:
    lines = [
        "# Operations",
        "",
        "Written by `choquet-ref operations --markdown`. The [protocol](protocol.md) defines the",
        "types, and [tolerances](tolerances.md) says how an error bound E is used.",
    ]
    for operation in OPERATIONS.values():
        lines += ["", *operation_lines(operation)]
    for title, is_convention in (("Conventions", True), ("Mistakes", False)):
        lines += ["", f"## {title}", "", "| Name | The implementation |", "|---|---|"]
        rows = ((name, text.replace("|", r"\|")) for name, text in habit_rows(is_convention))
        lines += [f"| `{name}` | {text} |" for name, text in rows]
    return "\n".join(lines) + "\n"
