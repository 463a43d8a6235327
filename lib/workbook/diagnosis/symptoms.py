"""Where an answer that no edit mends is first seen to go wrong."""

import ast
from typing import Any

import numpy as np

from workbook.checking.exercise import Case
from workbook.checking.running import changed_argument
from workbook.diagnosis.bench import Bench
from workbook.diagnosis.flow import Flow, own_nodes, set_by
from workbook.diagnosis.leads import Lead
from workbook.diagnosis.numbers import flat
from workbook.diagnosis.pitfalls import pitfall
from workbook.diagnosis.program import Place, Program
from workbook.diagnosis.recording import Recording, record
from workbook.diagnosis.syntax import at, call, called, mapped, variable, walk
from workbook.diagnosis.target import Example, copied

NOT_FINITE = "not finite"


def symptom(bench: Bench, example: Example) -> Lead | None:
    # A wrong result hides from the check that an argument has changed too.
    if bench.run(bench.namespace, example, thorough=True).changed:
        return _first_change(bench, example)
    if lead := pitfall(bench.program, example.case) or stops_at_once(bench):
        return lead
    # Where other cases fail with finite results, a nan is only one effect of the slip.
    always = not any(_is_finite(bench.results[each].value) for each in bench.failing)
    if always and _is_finite(example.wanted):
        return _first_overflow(bench, example)
    return None


def _is_finite(value: Any) -> bool:
    numbers = flat(value)
    return numbers is None or bool(np.isfinite(numbers).all())


def _is_floats(value: Any) -> bool:
    return isinstance(value, float) or getattr(value, "dtype", None) == np.float64


def _first_overflow(bench: Bench, example: Example) -> Lead | None:
    """The first call or operation that makes inf or nan out of finite numbers."""
    (recording,) = record(bench, bench.program, [example])
    spoilt = [node for node, values in recording.items() if not all(map(_is_finite, values))]
    for node in spoilt:
        inside = list(walk(node))[1:]
        made = isinstance(node, ast.Call | ast.BinOp) and not set(inside) & set(spoilt)
        if made and "inf" not in ast.unparse(node):  # `float("inf")` is meant
            if emptied := _emptied(bench.program, node, recording):
                return Lead("underflow", [emptied])
            read = [recording[part][-1] for part in inside if variable(part) and part in recording]
            zeros = [value for value in read if _is_floats(value) and not np.all(value)]
            if zeros and (cause := _first_underflow(bench, example)):
                # In an array, what underflows first may be harmless.
                return cause if isinstance(zeros[0], float) else None
            return _past_any_guard(bench.program, node)
    return None


def _emptied(program: Program, node: Any, recording: Recording) -> Place | None:
    """The one `exp` behind a logarithm that gave 0, which the true function never does."""
    if called(node) != "log":
        return None
    behind = (part for each in Flow(program).behind(walk(node)) for part in own_nodes(each))
    powers = (each for each in [*walk(node), *behind] if called(each) == "exp")
    places = {program.place(p) for p in powers if not all(map(np.all, recording.get(p, [])))}
    return places.pop() if len(places) == 1 else None


def stops_at_once(bench: Bench) -> Lead | None:
    """The test of a `break` that is taken on its loop's first turn, whatever the input."""
    program, flow = bench.program, Flow(bench.program)
    tests = [
        statement.test
        for statement in flow.statements
        if isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Break)
    ]
    recordings = record(bench, program, list(bench.results)) if tests else []
    for test in tests:
        if all(list(map(np.all, seen.get(test, []))) == [True] for seen in recordings):
            sources = flow.sources.get(getattr(test, "left", None), [])
            return Lead("first turn", [program.place(sources[0] if len(sources) == 1 else test)])
    return None


def _past_any_guard(program: Program, node: Any) -> Lead:
    """If a test against 0 was there to prevent it, it is the test that has failed."""
    guards = {program.place(each) for each in Flow(program).guards_of(program.statement_of(node))}
    if len(guards) == 1:
        return Lead("let through", [*guards, program.place(node)])
    return Lead(NOT_FINITE, [program.place(node)])


def _first_underflow(bench: Bench, example: Example) -> Lead | None:
    with np.errstate(under="raise"):
        error = bench.run(bench.namespace, example).error
    place = bench.raised_at(error) if isinstance(error, FloatingPointError) else None
    return Lead("underflow", [place]) if place else None


def _first_change(bench: Bench, example: Example) -> Lead | None:
    """The first statement after which an argument is not what it was."""
    program, name = bench.program, bench.target.name
    if not isinstance(program.units[-1], ast.FunctionDef):
        return None
    statements: list[ast.stmt] = []
    culprits: list[ast.stmt] = []
    before: Case = ()
    given: Case = ()

    def looked_at(node: Any) -> Any:
        if not isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Delete):
            return mapped(node, looked_at)
        statements.append(node)
        return [node, at(node, ast.Expr(call("_look_", node, len(statements) - 1)))]

    def look(number: int) -> None:
        if not culprits and changed_argument(bench.target.input_names, before, given):
            culprits.append(statements[number])

    def remembering(*arguments: Any) -> Any:
        nonlocal before, given
        before, given = tuple(map(copied, arguments)), arguments
        return namespace[name](*arguments)

    watched = Program((*program.units[:-1], looked_at(program.units[-1])), program.files)
    namespace = bench.load(watched, _look_=look)
    bench.run({name: remembering}, example)
    if not culprits:
        return None
    if alias := _alias_behind(culprits[0], program, bench.target.input_names):
        return Lead("alias", [program.place(alias), program.place(culprits[0])])
    return Lead("changes input", [program.place(culprits[0])])


def _alias_behind(statement: Any, program: Program, inputs: list[str]) -> Any:
    """The line, such as `result = X`, by which what the statement changes is an argument."""
    aliases = (
        node
        for node in program.parents
        if isinstance(node, ast.Assign) and variable(node.value) in inputs
        if variable(node.targets[0]) in set_by(statement)
    )
    return next(aliases, None)
