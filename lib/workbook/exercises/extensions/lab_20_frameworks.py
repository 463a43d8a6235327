"""Lab 20's extension: a gradient gathered in pieces, and a tape differentiated in forward mode."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake
from workbook.exercises.lab_20_frameworks import FORWARDS, Named, Step, play, tapes


def descend_in_pieces(X: Array, y: Array, size: int, rate: float, n_steps: int) -> Array:
    """Return the weights after n_steps steps, reading at most size rows at a time."""
    w = np.zeros(X.shape[1])
    starts = range(0, len(y), size)
    for _ in range(n_steps):
        gradient = np.zeros(len(w))
        for start in starts:
            rows, targets = X[start : start + size], y[start : start + size]
            slopes = 2 * rows.T @ (rows @ w - targets) / len(targets)
            gradient = gradient + slopes / len(starts)
        w = w - rate * gradient
    return w


def descend(X: Array, y: Array, size: int, rate: float, n_steps: int, kept: int = 0) -> Array:
    w = gradient = np.zeros(X.shape[1])
    for _ in range(n_steps):
        gradient = kept * gradient + 2 * X.T @ (X @ w - y) / len(y)
        w = w - rate * gradient
    return w


def by_matrix_powers(X: Array, y: Array, size: int, rate: float, n_steps: int) -> Array:
    keep = np.eye(X.shape[1]) - 2 * rate * X.T @ X / len(y)
    return sum(np.linalg.matrix_power(keep, t) for t in range(n_steps)) @ (
        2 * rate * X.T @ y / len(y)
    )


def runs(rng: np.random.Generator) -> Cases:
    yield np.ones((3, 1)), np.array([1.0, 2.0, 6.0]), 2, 0.25, 1
    for shape, size, n_steps in [((6, 2), 3, 3), ((7, 3), 3, 5), ((9, 2), 4, 4), ((4, 4), 1, 2)]:
        yield rng.normal(size=shape), rng.normal(size=shape[0]), size, 0.1, n_steps


def with_pieces_as_full(X: Array, y: Array, size: int, rate: float, n_steps: int) -> Array:
    piece = np.arange(len(y)) // size
    root = np.sqrt(size / np.bincount(piece)[piece])
    return descend(X * root[:, np.newaxis], y * root, size, rate, n_steps)


DESCEND_IN_PIECES = Exercise(
    "descend_in_pieces(X, y, size, rate, n_steps)",
    section="Gradients add up",
    reference=descend,
    cases=runs,
    buggy=descend_in_pieces,
    hints=(
        "The result should not depend on `size`. Try the example with sizes 1, 2 and 3.",
        "Every row should count equally. How much does a row count in each of the pieces?",
    ),
    mistakes=(
        Mistake(
            "never_cleared",
            "Each step uses the earlier steps' gradients too. The gradient should start from zero "
            "at every step, while the weights carry on.",
            partial(descend, kept=1),
        ),
        Mistake(
            "summed",
            "The steps are those for the sum of the squared errors, not their mean.",
            lambda X, y, size, rate, n: descend(X, y, size, rate * len(y), n),
        ),
        Mistake(
            "divided_twice",
            "The rows count equally now, but each step is also divided by the number of pieces.",
            lambda X, y, size, rate, n: descend(X, y, size, rate / np.ceil(len(y) / size), n),
        ),
        Mistake(
            "short_piece_dropped",
            "The rows of a short last piece are left out. They should count like the others.",
            lambda X, y, size, *rest: descend(
                X[: len(y) // size * size], y[: len(y) // size * size], size, *rest
            ),
        ),
        Mistake(
            "short_piece_counts_as_full",
            "The steps are right when `size` divides the number of rows, but a short last piece "
            "counts as much as a full one, as happens when every piece is weighted by `size`. A "
            "piece should count in proportion to the rows that it holds.",
            with_pieces_as_full,
        ),
    ),
    alternatives=(by_matrix_powers, lambda X, y, *rest: list(-descend(X, -y, *rest))),
)


def directed_tapes(rng: np.random.Generator) -> Cases:
    for number, (steps, inputs) in enumerate(tapes(rng)):
        moves = {name: rng.normal(size=np.shape(value)) for name, value in inputs.items()}
        yield steps, play(steps, inputs, FORWARDS), moves if number > 1 else {"a": 1.0, "b": 0.5}
    values = {"x": rng.normal(size=(2, 3)), "b": rng.normal(size=3)}
    steps = [("u", "add", ("x", "b")), ("v", "multiply", ("b", "u"))]
    yield steps, play(steps, values, FORWARDS), {"x": rng.normal(size=(2, 3)), "b": np.ones(3)}


def push(steps: list[Step], values: Named, direction: Named, **changed: Callable) -> Array:
    rules: dict[str, Callable] = {
        "add": lambda a, b, da, db: da + db,
        "subtract": lambda a, b, da, db: da - db,
        "multiply": lambda a, b, da, db: da * b + a * db,
        "total": lambda a, da: np.sum(da),
    }
    rates = dict(direction)
    for result, operation, names in steps:
        rule = (rules | changed)[operation]
        rates[result] = rule(*(values[name] for name in names), *(rates[name] for name in names))
    return rates[steps[-1][0]]


def by_complex_step(steps: list[Step], values: Named, direction: Named) -> Array:
    moved = {name: values[name] + 1e-20j * rate for name, rate in direction.items()}
    return np.imag(play(steps, moved, FORWARDS)[steps[-1][0]]) * 1e20


def input_by_input(steps: list[Step], values: Named, direction: Named) -> Array:
    still = {name: 0 * rate for name, rate in direction.items()}
    return np.sum([push(steps, values, still | {k: v}) for k, v in direction.items()], axis=0)


def push_with_lists(steps: list[Step], values: Named, direction: Named) -> Array:
    rates = dict(direction)
    for result, operation, names in steps:
        given, moving = [values[name] for name in names], [rates[name] for name in names]
        if operation == "multiply":
            rates[result] = moving[0] * given[1] + given[0] * moving[1]
        elif operation == "total":
            rates[result] = np.sum(moving[0])
        else:
            rates[result] = moving[0] + moving[1] if operation == "add" else moving[0] - moving[1]
    return rates[steps[-1][0]]


PUSH_FORWARD = Exercise(
    "push_forward(steps, values, direction)",
    section="A tape of operations",
    reference=push,
    cases=directed_tapes,
    points=2,
    hints=(
        "Keep a dictionary of how fast each value changes. You know that for the inputs, and "
        "each step lets you work it out for one more value.",
        "If $a$ and $b$ change at known rates, how fast do $a + b$, $a - b$ and $ab$ change? Read "
        "the tape from its start. Nothing needs unbroadcasting.",
    ),
    mistakes=(
        Mistake(
            "product_of_rates",
            "The rate of a product comes out as the product of the rates. Use the product rule.",
            partial(push, multiply=lambda a, b, da, db: da * db),
        ),
        Mistake(
            "own_value",
            "In a product, each rate is multiplied by its own value. It needs the other one.",
            partial(push, multiply=lambda a, b, da, db: da * a + db * b),
        ),
        Mistake(
            "one_term",
            "A product changes only through its first factor. The second adds a term too.",
            partial(push, multiply=lambda a, b, da, db: da * b),
        ),
        Mistake(
            "subtraction_adds",
            "The rates are added in a subtraction. The second should be taken away.",
            partial(push, subtract=lambda a, b, da, db: da + db),
        ),
    ),
    alternatives=(by_complex_step, input_by_input, push_with_lists),
)

EXERCISES = (DESCEND_IN_PIECES, PUSH_FORWARD)
