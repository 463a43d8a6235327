"""Small edits of one expression."""

import ast
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from workbook.diagnosis import slips
from workbook.diagnosis.edits import (
    BRACKETS,
    CALL,
    FUNCTION,
    MISSING,
    NAME,
    NUMBER,
    OTHER,
    PART,
    UNKNOWN,
    WORD,
    Context,
    Edit,
    Proposal,
)
from workbook.diagnosis.recording import is_watched
from workbook.diagnosis.redundancy import needless_templates
from workbook.diagnosis.regrouping import regroupings
from workbook.diagnosis.reshaping import other_arguments, reshaped
from workbook.diagnosis.rewrites import rewritten
from workbook.diagnosis.syntax import altered, at, build, called, is_read, variable


def expression_edits(context: Context) -> Iterator[Edit]:
    for node in context.program.parents:
        if isinstance(node, ast.expr) and _matters(node, context):
            for cost, kind, new, key in _proposals(node, context):
                name = key[-1] if isinstance(key, tuple) and kind in (NAME, PART, MISSING) else None
                unread = isinstance(name, str) and not context.reads[name.partition("[")[0]]
                yield Edit(cost, kind, (node,), partial(_replacing, node, new), key, unread)


def _replacing(old: ast.AST, new: Any) -> dict[ast.AST, Any]:
    return {old: new() if callable(new) else new}


def _matters(node: Any, context: Context) -> bool:
    chain = context.program.ancestry(node)
    if any(called(n) == "print" or isinstance(n, ast.Raise | ast.Assert | ast.arg) for n in chain):
        return False
    is_docstring = isinstance(node, ast.Constant) and isinstance(chain[1], ast.Expr)
    return not is_docstring and not any(isinstance(each, ast.JoinedStr) for each in chain)


def _proposals(node: Any, context: Context) -> Iterator[Proposal]:
    parent = context.program.parents[node]
    if getattr(parent, "func", None) is node or (
        isinstance(node, ast.Attribute) and not variable(node)
    ):
        yield from _other_functions(node, context)
        if getattr(parent, "func", None) is node:
            return
    if (
        isinstance(node, ast.Name)
        and isinstance(parent, ast.Attribute)
        and node.id in ("self", "np", "math")
    ):
        if node.id == "math":
            yield 1, CALL, build("_np_", node), "math"
        return
    if isinstance(node, ast.Attribute) and node.attr == "random":  # in place of the one handed in
        yield from ((1, NAME, build(name, node), name) for name in context.scope(node))
    if variable(node):
        yield from _other_variables(node, context)
    yield from reshaped(node, context)
    yield from rewritten(node, context)
    yield from ((cost, BRACKETS, new, None) for cost, new in regroupings(node))
    if isinstance(node, ast.Call):
        yield from other_arguments(node, context)
    if isinstance(node, ast.Constant):
        yield from _other_constants(node, context)
    if is_watched(node) or isinstance(node, ast.Constant):
        yield from _from_templates(node, context)


@cache
def _relatives(name: str) -> dict[str, float]:
    families = [(cost, words.split()) for cost, words in reversed(slips.FAMILIES)]
    return {o: cost for cost, words in families if name in words for o in words if o != name}


def _other_functions(node: Any, context: Context) -> Iterator[Proposal]:
    field = "id" if isinstance(node, ast.Name) else "attr"
    name = getattr(node, field, "")
    for other, cost in _relatives(name).items():
        yield cost, CALL, altered(node, **{field: other}), (name, other)
        if field == "id":
            yield cost + 0.2, CALL, build(f"_np_.{other}", node), (name, "np", other)
    if field == "id":
        for other, kind in context.scope(node).items():
            if kind == FUNCTION and other != name:
                yield 1.4, CALL, build(other, node), (name, other)


def _other_variables(node: Any, context: Context) -> Iterator[Proposal]:
    own, own_kind = variable(node), context.kind(node)
    for name, kind in context.scope(node).items():
        if name != own and (kind == FUNCTION) == (own_kind == FUNCTION):
            alike = kind == own_kind or UNKNOWN in (kind, own_kind) or {kind, own_kind} <= set("vx")
            cost = (1.2 if alike else 1.8) + (0 if is_read(node) else 0.6)
            new = partial(_variable, name, node)
            yield cost - _unused(name, context), NAME, new, (own, name)
    if is_read(node) and own_kind in slips.SCALAR:
        yield from ((2.3, PART, at(node, ast.Constant(n)), (own, n)) for n in (0, 1, 2))


def _variable(name: str, place: Any) -> Any:
    return altered(build(name, place), ctx=place.ctx)


def _unused(name: str, context: Context) -> float:
    """A variable that nothing reads was probably meant to be read."""
    return 0 if context.reads[name] else 0.6


def _other_constants(node: ast.Constant, context: Context) -> Iterator[Proposal]:
    value = node.value
    if isinstance(value, bool):
        others: dict[Any, float] = {not value: 1}
    elif isinstance(value, int | float):
        options = [(value + step, 1.0) for step in (1, -1) if value % 1 == 0]
        options += [(-value, 1.5), (2 * value, 1.8), (value / 2, 1.4 if value == 0.5 else 2)]
        options += [(10 * value, 2), (value * 1e-6, 2.2), *slips.NUMBERS.items()]
        if value >= 5 or 0 < value < 0.1:  # a count of turns, or a tolerance
            options.append((10 * value if value >= 5 else value * 1e-7, 1.1))
        # A range may be meant to reach as far below 0 as above.
        if value == 0 and node in (stored := _stored(context)):
            options += [(-end, 1.4) for end in stored.values() if end > 1]
        others = {}
        for other, cost in sorted(options, key=lambda option: option[1]):
            others.setdefault(other, cost)
        others.pop(value, None)
        yield 2, NUMBER, altered(node, value=float(value)), None
    elif isinstance(value, str):
        for text in sorted({value.lower(), value.capitalize(), value.strip()} - {value}):
            yield 1.5, WORD, altered(node, value=text), None
        return
    else:
        others = {0: 2}
    for other, cost in others.items():
        kind = WORD if isinstance(value, bool) else NUMBER
        yield cost, kind, altered(node, value=other), (value, other)


def _stored(context: Context) -> dict[Any, float]:
    """The numbers that are given to variables as they stand, as in `low, high = 0, 5`."""
    values = (node.value for node in context.program.parents if isinstance(node, ast.Assign))
    parts: Iterator[Any] = (part for value in values for part in getattr(value, "elts", [value]))
    return {p: p.value for p in parts if isinstance(getattr(p, "value", None), int | float)}


def _from_templates(node: Any, context: Context) -> Iterator[Proposal]:
    own, scope = context.kind(node), context.scope(node)
    if own in (FUNCTION, OTHER) and not isinstance(node, ast.Call | ast.Name):
        return
    constant = isinstance(node, ast.Constant)
    # An expression that never ran could be of any kind, so its edits come later.
    doubt = 0.8 if own == UNKNOWN else 0
    # A line that only gives a variable a second name was probably meant to do more.
    idle = 0.3 * bool(variable(node) and isinstance(context.program.parents[node], ast.Assign))
    gone_through = getattr(context.program.parents[node], "iter", None) is node
    needless = needless_templates(node, context)
    combinations = [row for row in slips.COMBINATIONS if row[0] not in needless]

    def filled(template: str, name: str = "") -> Callable[[], Any]:
        return partial(build, template, node, E=node, V=name)

    for template, kinds, cost in [] if constant else slips.WRAPS:
        if (own in kinds or doubt) and template not in needless:
            backwards = 0.6 * (template == "E[::-1]" and gone_through)
            yield cost + doubt - idle - backwards, MISSING, filled(template), template
    for name, kind in (scope | context.items(node)).items():
        bonus = _unused(name.partition("[")[0], context) - doubt - 0.5 * ("[" in name)
        if ("[" in name or not variable(node)) and kind != FUNCTION:
            alike = kind == own or {kind, own} <= set(slips.SCALAR)
            cost = (1.8 if constant else 2.2) + (0 if alike else 0.8)
            yield (
                cost - bonus,
                PART,
                filled("V", name),
                (ast.dump(node) if constant else None, name),
            )
        for table, word in [(combinations, MISSING), (slips.SUBSTITUTES, PART)]:
            for template, kinds, other_kinds, cost in table:
                if (own in kinds or doubt) and kind in other_kinds + UNKNOWN:
                    later = 0.6 * (constant and word == MISSING) + 0.4 * (kind == UNKNOWN)
                    later -= 0.7 * (template == "V[E]" and _is_returned(node, context))
                    yield (
                        cost - bonus + later - idle,
                        word,
                        filled(template, name),
                        (template, name),
                    )


def _is_returned(node: Any, context: Context) -> bool:
    """A position is often handed back in place of the item that it stands for."""
    _, parent, above, *_ = *context.program.ancestry(node), None
    return isinstance(above if isinstance(parent, ast.Tuple) else parent, ast.Return)
