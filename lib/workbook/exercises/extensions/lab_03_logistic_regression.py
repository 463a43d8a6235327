"""Lab 3's extension: a stopping rule with a bug, and a decision with a third choice."""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import Array
from mlcore.least_squares import design_matrix
from mlcore.logistic import newton_step
from workbook.checking.exercise import Cases, Exercise, Mistake


def newton_until_settled(design: Array, y: Array, tolerance: float, max_steps: int) -> Array:
    """Return theta after the first Newton step that moves no parameter by tolerance or more."""
    theta = np.zeros(design.shape[1])
    for _ in range(max_steps):
        new_theta = newton_step(design, y, theta)
        largest_move = np.max(new_theta - theta)
        theta = new_theta
        if largest_move < tolerance:
            break
    return theta


def stopping_by(size: Callable[[Array], float], back: int = 0) -> Callable[..., Array]:
    """Newton's method that stops once size(step) is small, and then goes `back` steps."""

    def fit(design: Array, y: Array, tolerance: float, max_steps: int) -> Array:
        path = [np.zeros(design.shape[1])]
        while len(path) <= max_steps:
            path.append(newton_step(design, y, path[-1]))
            if size(path[-1] - path[-2]) < tolerance:
                return path[-1 - back]
        return path[-1]

    return fit


def fits(rng: np.random.Generator) -> Cases:
    yield np.ones((4, 1)), np.array([0, 0, 0, 1]), 0.01, 10
    design, y = design_matrix([0, 1, 2, 3, 4]), np.array([0, 0, 1, 0, 1])
    for tolerance, max_steps in [(0.5, 10), (2.5, 10), (1.0, 10), (0.001, 2)]:
        yield design, y, tolerance, max_steps
    yield design, y, 2.1, 10  # the first step is (-2, 0.8), whose length is 2.15
    for n_rows, n_inputs in [(10, 1), (16, 3)]:
        X = rng.normal(size=(n_rows, n_inputs))
        # Every row occurs in both classes, so that no draw is separated.
        outcomes = np.concatenate([np.zeros(n_rows), np.ones(n_rows), X[:, 0] > 0.3]).astype(int)
        yield design_matrix(np.tile(X, (3, 1))), outcomes, 0.05, 10


NEWTON_UNTIL_SETTLED = Exercise(
    "newton_until_settled(design, y, tolerance, max_steps)",
    section="Newton's method",
    reference=stopping_by(lambda step: np.abs(step).max()),
    buggy=newton_until_settled,
    cases=fits,
    ruled_out=("mlcore.logistic.newton_path", "mlcore.linear.LogisticRegression"),
    hints=(
        "Print `theta` and `largest_move` inside the loop. How many steps does the example take, "
        "and why does it stop?",
        "Swap the zeros and ones in the example's `y`, and the code works. What is different "
        "about the steps then?",
    ),
    mistakes=(
        Mistake(
            "size_of_the_maximum",
            "Your search overlooks a large move downwards when another parameter moves only a "
            "little. Take the size of each move first, and the largest afterwards.",
            stopping_by(lambda step: abs(step.max())),
        ),
        Mistake(
            "last_step_lost",
            "This is `theta` as it was before the last step. That step is small, but it counts.",
            stopping_by(lambda step: np.abs(step).max(), back=1),
        ),
        Mistake(
            "never_stops",
            "This is `theta` after all `max_steps` steps. The search should end at the first "
            "small step.",
            stopping_by(lambda step: np.inf),
        ),
        Mistake(
            "moves_added",
            "Your search goes on although every parameter's move is below the tolerance, as if "
            "the moves were combined. Only the largest matters.",
            stopping_by(lambda step: np.abs(step).sum()),
        ),
        Mistake(
            "length_of_step",
            "Your search goes on until the length of the whole step is below the tolerance. It "
            "should end as soon as each parameter's own move is.",
            stopping_by(lambda step: float(np.linalg.norm(step))),
        ),
    ),
    alternatives=(
        stopping_by(lambda step: max(step.max(), -step.min())),
        stopping_by(lambda step: float(np.linalg.norm(step, np.inf))),
    ),
)


def decide_or_refer(q: Array, alarm: float, miss: float, referral: float) -> Array:
    return np.argmin([q * miss, (1 - q) * alarm, np.full(len(q), referral)], axis=0)


def referrals(rng: np.random.Generator) -> Cases:
    yield np.array([0.05, 0.3, 0.9]), 4, 10, 1
    yield np.array([0.1, 0.3, 0.5, 0.9]), 2, 6, 3
    yield np.array([0.125, 0.5, 0.75]), 4, 8, 1  # ties with a referral, exact in binary
    yield np.array([0.0, 0.25, 1.0]), 2, 6, 5
    for size in (8, 15, 30):
        yield rng.random(size), rng.uniform(2, 5), rng.uniform(6, 12), rng.uniform(0.5, 1.2)
    yield np.array([0.1, 0.4, 0.7, 0.9]), 8, 2, 5  # a false alarm is the dearer error


DECIDE_OR_REFER = Exercise(
    "decide_or_refer(q, false_positive_cost, false_negative_cost, referral_cost)",
    section="Unequal costs",
    reference=decide_or_refer,
    cases=referrals,
    points=2,
    ruled_out=("mlcore.metrics.decide",),
    hints=(
        "Go back to the step before equation (3.10). What does each of the three choices cost on "
        "average, for a row of probability `q`?",
        "A decision costs something only when it is wrong, and a referral always does. Put the "
        "three expected costs side by side, and find the position of the least in each row.",
    ),
    mistakes=(
        Mistake(
            "costs_swapped",
            "These choices are the best when the two errors have each other's cost. Deciding 0 "
            "risks a false negative.",
            lambda q, alarm, miss, referral: decide_or_refer(q, miss, alarm, referral),
        ),
        Mistake(
            "never_refers",
            "No row is referred. Where both decisions cost more on average than a referral, the "
            "result is 2.",
            lambda q, alarm, miss, referral: decide_or_refer(q, alarm, miss, np.inf),
        ),
        Mistake(
            "probabilities_swapped",
            "These choices treat `q` as the probability of the negative class. Deciding 0 is "
            "wrong with probability `q`.",
            lambda q, *costs: decide_or_refer(1 - q, *costs),
        ),
        Mistake(
            "ties_go_up",
            "Where two choices cost the same, your result has the higher number. Take the lower.",
            lambda q, a, m, r: 2 - np.argmin([np.full(len(q), r), (1 - q) * a, q * m], axis=0),
        ),
        Mistake(
            "least_cost",
            "These are the least expected costs. Return the choices that achieve them.",
            lambda q, a, m, r: np.minimum(np.minimum(q * m, (1 - q) * a), r),
        ),
    ),
    alternatives=(
        lambda q, a, m, r: np.where(np.minimum(q * m, (1 - q) * a) > r, 2, q > a / (a + m)),
        lambda q, a, m, r: [min((p * m, 0), ((1 - p) * a, 1), (r, 2))[1] for p in q],
    ),
)

EXERCISES = (NEWTON_UNTIL_SETTLED, DECIDE_OR_REFER)
