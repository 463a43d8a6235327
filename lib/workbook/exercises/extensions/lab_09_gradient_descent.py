"""Lab 9's extension: a limit on the gradient's length, and descent that finds its own rate."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Formula, Mistake


def clip_gradients(gradients: list[Array], limit: float) -> list[Array]:
    """Return the gradients, shrunk together to a length of at most limit."""
    length = 0.0
    for gradient in gradients:
        length += np.sqrt(np.sum(gradient**2))
    factor = 1.0
    if length > limit:
        factor = limit / length
    return [factor * gradient for gradient in gradients]


def length_of(gradients: list[Array]) -> float:
    return float(np.linalg.norm(np.concatenate([part.ravel() for part in gradients])))


def shrunk(gradients: list[Array], limit: float, length: float) -> list[Array]:
    return [part * limit / max(length, limit) for part in gradients]


def layer_gradients(rng: np.random.Generator) -> Cases:
    yield [np.array([3.0, 0.0]), np.array([4.0])], 1.0
    yield [np.array([3.0, 0.0]), np.array([4.0])], 6.0
    yield [np.zeros((2, 2)), np.zeros(2)], 1.0
    for share in (0.1, 0.7, 1.2):
        gradients = [rng.normal(size=shape) for shape in [(3, 4), (4,), (4, 2), (2,)]]
        yield gradients, share * length_of(gradients)
    yield [np.array([0.03, -0.04])], 0.01


CLIP_GRADIENTS = Exercise(
    "clip_gradients(gradients, limit)",
    section="All thirteen at once",
    reference=lambda gradients, limit: shrunk(gradients, limit, length_of(gradients)),
    cases=layer_gradients,
    buggy=clip_gradients,
    ruled_out=("mlcore.nn.max_norm",),
    hints=(
        "Work out the length of the example's three numbers by hand. Then print `length`.",
        "Walk 3 km east and 4 km north. How far are you from where you began? What is it that "
        "adds up?",
    ),
    mistakes=(
        Mistake(
            "each_on_its_own",
            "Each array has been held to the limit on its own, which changes the direction of the "
            "step. One factor must serve them all.",
            lambda gradients, limit: [shrunk([g], limit, length_of([g]))[0] for g in gradients],
        ),
        Mistake(
            "no_root",
            "The result has been scaled by the sum of the squares. The length is the root of that "
            "sum.",
            lambda gradients, limit: shrunk(gradients, limit, length_of(gradients) ** 2),
        ),
        Mistake(
            "always_rescaled",
            "A gradient that was within the limit has been stretched to reach it. It should be "
            "left as it was.",
            lambda gradients, limit: [g * limit / (length_of(gradients) or 1) for g in gradients],
        ),
        Mistake(
            "entries_clipped",
            "Each entry has been held to the limit, which changes the direction of the step. It "
            "is the length of the whole that is limited.",
            lambda gradients, limit: [np.clip(g, -limit, limit) for g in gradients],
        ),
    ),
    alternatives=(
        lambda parts, limit: shrunk(parts, limit, sum(np.vdot(g, g) for g in parts) ** 0.5),
        lambda parts, limit: [g / max(1, length_of(parts) / limit) for g in parts],
    ),
)


def backtracking_path(
    f: Callable,
    gradient: Callable,
    start: Array,
    first_rate: float,
    n_steps: int,
    demand: Callable = lambda rate, slopes: rate * (slopes @ slopes) / 2,
    resets: bool = True,
    most_halvings: int = 60,
) -> Array:
    path, rate = [start], first_rate
    for _ in range(n_steps):
        theta, slopes = path[-1], gradient(path[-1])
        rate = first_rate if resets else rate
        for _ in range(most_halvings):
            if f(theta) - f(theta - rate * slopes) >= demand(rate, slopes):
                break
            rate /= 2
        path.append(theta - rate * slopes)
    return np.array(path)


def varied(**changes: Any) -> Callable:
    return lambda *case: backtracking_path(*case, **changes)


def by_listing_rates(f: Callable, gradient: Callable, start: Array, first: float, n: int) -> list:
    def step(theta: Array, _: int) -> Array:
        slopes = gradient(theta)
        moves = (first * 0.5**halvings * slopes for halvings in range(60))
        return theta - next(s for s in moves if f(theta - s) <= f(theta) - 0.5 * s @ slopes)

    return list(accumulate(range(n), step, initial=start))


def costs_to_descend(rng: np.random.Generator) -> Cases:
    square = (
        Formula("sum(theta ** 2)", lambda t: np.sum(t**2)),
        Formula("2 * theta", lambda t: 2 * t),
    )
    fourth = (
        Formula("sum(theta ** 4)", lambda t: np.sum(t**4)),
        Formula("4 * theta ** 3", lambda t: 4 * t**3),
    )
    yield *square, np.array([4.0]), 1.5, 2
    yield *square, np.array([4.0, -2.0]), 0.5, 2
    yield *square, np.array([1.0, 3.0]), 0.1, 0
    yield *fourth, np.array([2.0]), 1.0, 4
    for size in (2, 3, 5):
        yield *fourth, rng.uniform(1, 2, size) * rng.choice([-1, 1], size), rng.uniform(0.5, 2), 5


BACKTRACKING_PATH = Exercise(
    "backtracking_path(f, gradient, start, first_rate, n_steps)",
    section="How long a step",
    reference=backtracking_path,
    cases=costs_to_descend,
    points=3,
    ruled_out=("scipy.optimize.line_search",),
    hints=(
        "Equation (9.5) says how much a step at a given rate should lower the cost. That promise "
        "shrinks when the rate does.",
        "Inside the loop over steps, put a second loop that halves the rate while the real fall "
        "is less than half of the promised one. Move only when that loop has ended.",
    ),
    mistakes=(
        Mistake(
            "any_fall_will_do",
            "Your path takes any step that does not raise the cost. The fall must be at least "
            "half of what equation (9.5) promises.",
            varied(demand=lambda rate, slopes: 0),
        ),
        Mistake(
            "rate_not_reset",
            "The first step is right, but the rate never recovers from being halved. Every step "
            "should begin again from `first_rate`.",
            varied(resets=False),
        ),
        Mistake(
            "halved_once",
            "Your rate is halved at most once in a step. Keep halving until the step is good "
            "enough.",
            varied(most_halvings=1),
        ),
        Mistake(
            "length_not_squared",
            "Your steps are judged by the gradient's length. The fall promised by equation (9.5) "
            "has the square of that length.",
            varied(demand=lambda rate, slopes: rate * np.linalg.norm(slopes) / 2),
        ),
        Mistake(
            "no_start",
            "The steps are right, but the path should begin with `start` itself.",
            lambda *case: backtracking_path(*case)[1:],
        ),
    ),
    alternatives=(
        by_listing_rates,
        varied(demand=lambda rate, g: 0.5 * rate * sum(g**2)),
    ),
)

EXERCISES = (CLIP_GRADIENTS, BACKTRACKING_PATH)
