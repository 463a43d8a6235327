"""Record the value of every expression, in the learner's program or in a right solution."""

import ast
import linecache
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from workbook.diagnosis.bench import Bench
from workbook.diagnosis.program import Program
from workbook.diagnosis.syntax import FUNCTIONS, altered, at, call, is_read, mapped
from workbook.diagnosis.target import Example

MOST_VALUES = 80  # for one expression in one call
Recording = dict[Any, list[Any]]  # each expression's values, in the order in which it took them
_UNRECORDED = (ast.Starred, ast.Slice, ast.Lambda, ast.GeneratorExp, ast.Yield, ast.Constant)


class Recorder:
    def __init__(self) -> None:
        self.values: Recording = defaultdict(list)
        self._nodes: list[ast.AST] = []

    def restart(self) -> Recording:
        self.values = defaultdict(list)
        return self.values

    def seen(self, number: int, value: Any) -> Any:
        values = self.values[self._nodes[number]]
        if len(values) < MOST_VALUES:
            values.append(value.copy() if isinstance(value, np.ndarray | list) else value)
        return value

    def watching(self, node: Any) -> Any:
        """A copy of the tree that hands each value to `seen`."""
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        new = mapped(node, self.watching)
        if isinstance(node, ast.Call):  # `range` and `super` must stay recognisable
            new.func = new.func.args[1] if is_watched(node.func) else new.func
            self.on_call(new)
        if not is_watched(node):
            return new
        self._nodes.append(node)
        return call("_seen_", node, len(self._nodes) - 1, new)

    def on_call(self, node: ast.Call) -> None:
        pass


def is_watched(node: Any) -> bool:
    sliced = isinstance(node, ast.Tuple) and any(isinstance(e, ast.Slice) for e in node.elts)
    return is_read(node) and not sliced and not isinstance(node, (*_UNRECORDED, ast.JoinedStr))


def record(bench: Bench, program: Program, examples: list[Example]) -> list[Recording]:
    recorder = Recorder()
    watched = Program(tuple(map(recorder.watching, program.units)), program.files)
    namespace = bench.load(watched, _seen_=recorder.seen)
    bench.meter.spent += 15 * len(program.parents)
    recordings = []
    for example in examples:
        recordings.append(recorder.restart())
        bench.run(namespace, example, 8 * bench.allowance(example))
    return recordings


class SolutionRecorder(Recorder):
    """Follows a right solution into the course's own functions, whose source it rewrites."""

    def __init__(self) -> None:
        super().__init__()
        self._rewritten: dict[CodeType, CodeType | None] = {}
        self._followed: dict[Any, Any] = {}

    def on_call(self, node: ast.Call) -> None:
        if getattr(getattr(node.func, "value", None), "id", None) != "np":
            node.func = call("_follow_", node, node.func)

    def follow(self, function: Any) -> Any:
        if isinstance(function, MethodType):
            return MethodType(self.follow(function.__func__), function.__self__)
        if not isinstance(function, FunctionType | type):
            return function
        if not (function.__module__ or "").startswith(("mlcore", "workbook.exercises")):
            return function
        if function not in self._followed:
            copy = self._class if isinstance(function, type) else self._function
            self._followed[function] = copy(function)
        return self._followed[function]

    def _class(self, original: Any) -> Any:
        members = {name: getattr(original, name, None) for name in dir(original)}
        methods = {n: self.follow(m) for n, m in members.items() if isinstance(m, FunctionType)}
        public = {name: method for name, method in methods.items() if not name.startswith("_")}
        return type(original.__name__, (original,), public) if public else original

    def _function(self, function: Any) -> Any:
        code = function.__code__
        if "_seen_" in function.__globals__ or "__class__" in code.co_freevars:
            return function
        if code not in self._rewritten:
            self._rewritten[code] = self._rewrite(code)
        if (rewritten := self._rewritten[code]) is None:
            return function
        enclosed = zip(code.co_freevars, (c.cell_contents for c in function.__closure__ or ()))
        hooks = {"_seen_": self.seen, "_follow_": self.follow}
        copy = FunctionType(rewritten, {**function.__globals__, **dict(enclosed), **hooks})
        copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        return copy

    def _rewrite(self, code: CodeType) -> CodeType | None:
        arguments = list(code.co_varnames[: code.co_argcount])
        fitting = [
            node
            for node in _functions_in(code.co_filename).get(code.co_firstlineno, [])
            if [argument.arg for argument in node.args.args] == arguments
        ]
        if len(fitting) != 1:
            return None
        node = self.watching(fitting[0])
        node = altered(node, args=altered(node.args, defaults=[]))
        statement = at(node, ast.Expr(node)) if isinstance(node, ast.Lambda) else node
        try:
            module = compile(ast.Module([statement], []), "<solution>", "exec", dont_inherit=True)
        except SyntaxError:  # it says `nonlocal`
            return None
        return [each for each in module.co_consts if isinstance(each, CodeType)][-1]


@lru_cache(maxsize=64)
def _functions_in(file: str) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        if isinstance(node, FUNCTIONS):
            found[node.lineno].append(node)
    return found


def record_solution(
    recorder: SolutionRecorder, apply: Callable[..., Any], solution: Any, example: Example
) -> Recording:
    """The solution's values, and its result under the key "result". Empty if it cannot run."""
    values = recorder.restart()
    try:
        values["result"] = [apply(recorder.follow(solution), example.arguments())]
    except Exception:
        return {}
    return {key: seen for key, seen in values.items() if not isinstance(seen[0], ModuleType)}
