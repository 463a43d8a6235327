"""An exercise, declared once as data."""

import ast
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

Case = tuple[Any, ...]
Cases = Iterable[Case]
Answer = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong answer that learners give, and what to tell them.

    An answer has made this mistake when it gives the values that `code` gives. Where values cannot
    be compared, as with random code, `recognise(value, *case)` decides from the first failed case.
    """

    id: str
    message: str
    code: Answer
    recognise: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Formula:
    """A function handed to an answer as an input, with the text that a failed check shows."""

    text: str
    function: Answer

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Exercise:
    """What a lab asks for, and how to tell whether an answer does it.

    signature: as the lab has it, such as "sigmoid(z)"; a class lists its constructor's arguments.
    section: the heading, in the lab's chapter, of the section that it practises.
    reference: the right answer. It also stands in for the learner's own in later exercises.
    cases: yields tuples of arguments from a generator: tiny ones, then edges, then random ones.
    hints: from a nudge to the method.
    alternatives: right answers written differently, which the tests require to pass.
        Diagnosis takes the values that they compute on the way for right ones.
    ruled_out: dotted names of ready-made functions and classes that would do the work.
    probe: `probe(answer, *case)` yields the value to judge, where one plain call does not.
    verify: `verify(value, *case)` returns a complaint or None, where no one value is the right one.
    buggy: code with a bug to find. It has the exercise's name, and its source is the starter.
    lends: whether the reference may stand in for the learner's answer in later exercises.
    """

    signature: str
    section: str
    reference: Answer
    cases: Callable[[np.random.Generator], Cases]
    hints: tuple[str, ...]
    mistakes: tuple[Mistake, ...]
    alternatives: tuple[Answer, ...]
    ruled_out: tuple[str, ...] = ()
    points: int = 1
    probe: Answer | None = None
    verify: Callable[..., str | None] | None = None
    rtol: float = 1e-6
    atol: float = 1e-9
    buggy: Answer | None = None
    lends: bool = True

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in self._arguments.posonlyargs + self._arguments.args]

    @property
    def defaults(self) -> dict[str, Any]:
        """The value of each parameter that a call may leave out."""
        nodes = self._arguments.defaults
        names = self.parameters[len(self.parameters) - len(nodes) :]
        return {n: eval(ast.unparse(node), {"np": np}) for n, node in zip(names, nodes)}

    @cached_property
    def _arguments(self) -> ast.arguments:
        header = self.signature if "(" in self.signature else f"{self.signature}()"
        definition: Any = ast.parse(f"def {header}: pass").body[0]
        return definition.args

    @property
    def input_names(self) -> list[str]:
        """The name of each member of a case."""
        return list(inspect.signature(self.probe).parameters)[1:] if self.probe else self.parameters

    def draw(self, seed: int) -> list[Case]:
        return list(self.cases(np.random.default_rng([seed, *self.name.encode()])))

    def apply(self, answer: Answer, case: Case) -> Any:
        return self.probe(answer, *case) if self.probe else answer(*case)
