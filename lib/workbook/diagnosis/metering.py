"""Bound code by the steps that it takes, so that no result depends on the clock.

A step is about a microsecond's work. The code is rewritten to report its steps to a `Meter`.
"""

import ast
import math
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from workbook.diagnosis.syntax import LOOPS, altered, at, call, called, children, mapped, walk

LARGEST_VALUE = 250_000
MOST_BITS = 100_000
STEPS_A_CALL = 4
MOST_KEPT = 24
DEEPEST_LIST = 6
ITEMS_A_PIECE = 32  # to cut one piece from an array takes as long as to make this many numbers

# One call of these can fill the memory, or never end, if an edit hands it a large number.
MAKERS = {"zeros", "ones", "empty", "full", "eye", "identity", "arange", "linspace", "range"}
MAKERS |= {"tile", "repeat", "bincount", "permutation", "factorial", "comb", "product"}
MAKERS |= {"array_split", "split"}
# Given nan, these print from compiled code, and may never return.
SOLVERS = {"lstsq", "pinv", "svd", "polyfit", "matrix_rank"}
SLOW = SOLVERS | {"solve", "inv", "qr", "eigvalsh", "eigvals", "unique", "isin", "setdiff1d"}
SLOW |= {"norm", "digitize", "std", "var", "nanmean", "median", "choice", "allclose", "isclose"}
# A call of one of these takes as long as this many others.
PRICES = dict.fromkeys(SLOW, 7) | dict.fromkeys(("cov", "corrcoef", "histogram"), 16)


class OutOfSteps(BaseException):
    """Not an Exception, which the learner's own `except` might catch."""


class Meter:
    """`spent` counts all steps so far, and a run stops when that passes `limit`."""

    def __init__(self) -> None:
        self.spent, self.limit = 0, math.inf
        self.assigned: list[Any] = []
        self.latest: deque[Any] = deque(maxlen=MOST_KEPT // 3)
        self._metered: dict[ast.AST, Any] = {}
        self._weights: dict[ast.AST, int] = {}

    def hooks(self) -> dict[str, Any]:
        return {"_tick_": self.tick, "_held_": self.held, "_power_": _power, "_make_": self.make}

    def tick(self, steps: int) -> bool:
        self.spent += steps
        if self.spent > self.limit:
            raise OutOfSteps
        return True

    def held(self, value: Any) -> Any:
        """Charge for a variable's size, which could otherwise double at every turn of a loop."""
        if isinstance(value, np.ndarray):
            self.spent += value.size >> 5
        elif isinstance(value, list | tuple | str):
            self.spent += len(value) >> 4
            _refuse_deep(value)
        elif isinstance(value, int) and value.bit_length() > MOST_BITS:
            raise OutOfSteps
        if len(self.assigned) < MOST_KEPT:
            self.assigned.append(value)
        else:  # the totals of a long loop come last
            self.latest.append(value)
        return value

    def make(self, name: str, maker: Any, /, *arguments: Any, **options: Any) -> Any:
        if name in SOLVERS and not all(np.isfinite(each).all() for each in arguments):
            raise np.linalg.LinAlgError("SVD did not converge")
        size = 0 if name in SOLVERS else _size_asked(name, arguments, options)
        if size > LARGEST_VALUE:
            raise OutOfSteps
        self.tick(int(size) >> 4)
        return maker(*arguments, **options)

    def charging(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Code that is not rewritten is charged at the number of calls that it first made."""
        price = 0

        def count(frame: Any, event: str, argument: Any) -> None:
            nonlocal price
            caller = frame.f_back if event == "call" else frame
            # NumPy's insides and comprehensions' frames differ from one version to the next.
            varies = event == "call" and frame.f_code.co_name.startswith("<")
            home = caller.f_globals.get("__name__", "") if caller else ""
            if event in ("call", "c_call") and not varies and home.startswith(("mlcore", "workb")):
                price += STEPS_A_CALL

        def charged(*arguments: Any, **options: Any) -> Any:
            nonlocal price
            if price:
                self.tick(price)
                return function(*arguments, **options)
            before = sys.getprofile()
            sys.setprofile(count)
            try:
                return function(*arguments, **options)
            except BaseException:
                price = 0
                raise
            finally:
                sys.setprofile(before)
                self.spent += price

        return charged

    def metered(self, node: Any) -> Any:
        if node not in self._metered:
            self._metered[node] = _with_hooks(node, mapped(node, self.metered), self.weight)
        return self._metered[node]

    def weight(self, node: Any) -> int:
        """The steps in one pass through a function or a loop, without those of loops inside it."""
        if node not in self._weights:
            own = STEPS_A_CALL * isinstance(node, ast.Call) * PRICES.get(called(node), 1)
            own += isinstance(node, ast.BinOp | ast.Compare | ast.Subscript | ast.AugAssign)
            inner = (child for child in children(node) if not isinstance(child, LOOPS))
            self._weights[node] = own + sum(map(self.weight, inner))
        return self._weights[node]


def _with_hooks(old: Any, new: Any, weight: Callable[[Any], int]) -> Any:
    def tick() -> Any:
        return call("_tick_", old, 1 + weight(old))

    def held(name: str) -> Any:
        return at(old, ast.Expr(call("_held_", old, at(old, ast.Name(name, ast.Load())))))

    match old:
        case ast.For(iter=ast.Call(func=ast.Name(id="range"))):  # it is never held whole
            bare = altered(old.iter, args=new.iter.args[2:])
            return altered(new, iter=bare, body=[at(old, ast.Expr(tick())), *new.body])
        case ast.For() | ast.While() | ast.FunctionDef():
            new.body = [at(old, ast.Expr(tick())), *new.body]
        case ast.Lambda():
            new.body = at(old, ast.BoolOp(ast.And(), [tick(), new.body]))
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            new.generators = [altered(each, ifs=[tick(), *each.ifs]) for each in new.generators]
        case ast.Assign():
            new.value = call("_held_", old, new.value)
        case ast.AugAssign(target=ast.Name(id=name), op=ast.Pow()):
            power = call("_power_", old, at(old, ast.Name(name, ast.Load())), new.value, True)
            return at(old, ast.Assign([new.target], call("_held_", old, power)))
        case ast.AugAssign(target=ast.Name(id=name)):
            return [new, held(name)]
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method, value=grown))):
            rereadable = not any(isinstance(node, ast.Call) for node in walk(grown))
            if method in ("append", "extend", "insert") and rereadable:
                return [new, at(old, ast.Expr(call("_held_", old, grown)))]
        case ast.BinOp(op=ast.Pow()) if getattr(old.right, "value", None) not in (2, 3, 0.5):
            return call("_power_", old, new.left, new.right)
        case ast.Call() if called(old) in MAKERS | SOLVERS:
            guarded = call("_make_", old, called(old), new.func, *new.args)
            return altered(guarded, keywords=new.keywords)
    return new


def _refuse_deep(value: Any, depth: int = 0) -> None:
    """NumPy fills the memory in making an array of a list that holds itself."""
    if depth > DEEPEST_LIST:
        raise OutOfSteps
    for item in value if len(value) < 4 else (value[0], value[1], value[-1]):
        if isinstance(item, list | tuple):
            _refuse_deep(item, depth + 1)


def _power(base: Any, exponent: Any, in_place: bool = False) -> Any:
    whole = isinstance(base, int) and isinstance(exponent, int)
    if whole and base.bit_length() * exponent > MOST_BITS:
        raise OutOfSteps
    if in_place:
        base **= exponent
        return base
    return base**exponent


def _size_asked(name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> float:
    """Roughly how many items the call would make. A call that makes no sense is left to fail."""
    try:
        if name in ("range", "arange"):
            start, stop, step = (0, *arguments, 1) if len(arguments) == 1 else (*arguments, 1)[:3]
            return max(0.0, float((stop - start) / step))
        if name == "product":
            return float(math.prod(map(len, arguments))) ** min(options.get("repeat", 1), 64)
        if name in ("array_split", "split"):
            cuts = arguments[1]
            return ITEMS_A_PIECE * max(0.0, float(len(cuts) if np.ndim(cuts) else cuts))
        if name == "bincount":
            return max(0.0, float(np.max(arguments[0])), float(options.get("minlength", 0)))
        first = arguments[{"linspace": 2, "tile": -1, "repeat": -1}.get(name, 0)]
        if name == "permutation" and np.ndim(first):
            return 0
        sizes = np.ravel(first).tolist() if np.ndim(first) else [first]
        size = sum(sizes) if name == "repeat" else math.prod(map(float, sizes))
        return max(0.0, float(size)) ** (2 if name in ("eye", "identity") else 1)
    except (TypeError, ValueError, LookupError, ArithmeticError):
        return 0
