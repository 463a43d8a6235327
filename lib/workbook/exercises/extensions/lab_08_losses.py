"""Lab 8's extension: a hinge for many classes, and a loss for labels that name several."""

from collections.abc import Callable

import numpy as np

from mlcore.activations import log_softmax, softmax
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake


def multiclass_hinge(y: Array, z: Array) -> Array:
    """Return each row's total shortfall against the wrong classes."""
    rows = np.arange(len(y))
    true_scores = z[rows, y]
    margins = true_scores[:, np.newaxis] - z
    shortfalls = np.maximum(0, 1 - margins)
    shortfalls[:, y] = 0
    return shortfalls.sum(axis=1)


def margins(y: Array, z: Array) -> Array:
    return np.take_along_axis(z, y[:, None], axis=1) - z


def is_wrong(y: Array, z: Array) -> Array:
    return y[:, None] != np.arange(z.shape[1])


def shortfalls(y: Array, z: Array) -> Array:
    return np.maximum(0, 1 - margins(y, z)) * is_wrong(y, z)


def scored_rows(rng: np.random.Generator) -> Cases:
    yield np.array([0, 1]), np.array([[2.0, 1.5, 0.0], [3.0, 1.0, 1.0]])
    yield np.array([1]), np.array([[0.5, 0.0]])
    for n_rows, n_classes in [(3, 3), (8, 2), (5, 6)]:
        yield rng.integers(n_classes, size=n_rows), rng.normal(0, 1.5, (n_rows, n_classes))


MULTICLASS_HINGE = Exercise(
    "multiclass_hinge(y, z)",
    section="The hinge loss",
    reference=lambda y, z: shortfalls(y, z).sum(axis=1),
    cases=scored_rows,
    buggy=multiclass_hinge,
    ruled_out=("sklearn.metrics.hinge_loss",),
    hints=(
        "Try the example's two rows one at a time, and then together. Should one row's loss "
        "depend on the other?",
        "Print `shortfalls` before and after the line that sets some of it to zero. How many "
        "entries should that line change in each row?",
    ),
    mistakes=(
        Mistake(
            "true_class_counted",
            "Every loss is 1 too large. The true class's margin of 0 gives a shortfall of 1, and "
            "that shortfall is still in the array that you add up.",
            lambda y, z: shortfalls(y, z).sum(axis=1) + 1,
        ),
        Mistake(
            "worst_rival_only",
            "This is each row's largest shortfall. Add up those of all the wrong classes.",
            lambda y, z: shortfalls(y, z).max(axis=1),
        ),
        Mistake(
            "margins_reversed",
            "Your loss grows as the true class pulls ahead. A margin is the true score minus the "
            "other.",
            lambda y, z: shortfalls(y, -z).sum(axis=1),
        ),
        Mistake(
            "no_floor",
            "A margin above 1 has lowered the loss here. Its shortfall is zero, never negative.",
            lambda y, z: ((1 - margins(y, z)) * is_wrong(y, z)).sum(axis=1),
        ),
    ),
    alternatives=(
        lambda y, z: np.maximum(0, 1 - margins(y, z)).sum(axis=1) - 1,
        lambda y, z: [np.clip(np.delete(s, c) - s[c] + 1, 0, None).sum() for c, s in zip(y, z)],
    ),
)


def partial_label_loss(possible: Array, z: Array) -> Array:
    return -np.logaddexp.reduce(np.where(possible, log_softmax(z), -np.inf), axis=1)


def from_shifted_powers(possible: Array, z: Array, shift: Callable) -> Array:
    powers = np.exp(z - shift(z))
    return np.log(powers.sum(axis=1)) - np.log((powers * possible).sum(axis=1))


def row_by_row(possible: Array, z: Array) -> list:
    def log_total(scores: Array) -> float:
        return scores.max() + np.log(np.exp(scores - scores.max()).sum())

    return [log_total(row) - log_total(row[named]) for named, row in zip(possible, z)]


def vague_labels(rng: np.random.Generator) -> Cases:
    yield np.array([[True, True, False]]), np.array([[2.0, 1.0, 0.0]])
    yield np.array([[False, True], [True, True]]), np.array([[1.0, -1.0], [0.5, 2.0]])
    for n_rows, n_classes in [(3, 3), (7, 4), (2, 6)]:
        possible = rng.random((n_rows, n_classes)) < 0.4
        possible[np.arange(n_rows), rng.integers(n_classes, size=n_rows)] = True
        yield possible, rng.normal(0, 2, possible.shape)
    named = np.array([[True, True, False], [False, True, True]])
    yield named, np.array([[1000.0, 999.0, 998.0], [-998.0, -999.0, -1000.0]])
    yield named, np.array([[-1000.0, -999.0, 1000.0], [0.0, -900.0, -900.0]])


PARTIAL_LABEL_LOSS = Exercise(
    "partial_label_loss(possible, z)",
    section="Computing from logits",
    reference=partial_label_loss,
    cases=vague_labels,
    points=3,
    ruled_out=("scipy.special.logsumexp", "mlcore.activations.log_softmax"),
    hints=(
        "What happened is that the bird was one of the possible classes. What probability did the "
        "model give to that?",
        "That probability is one sum of exponentials over another, so the loss is the difference "
        "of two logarithms of sums. Each needs its own shift. A logit of `-np.inf` drops out of "
        "such a sum.",
    ),
    mistakes=(
        Mistake(
            "losses_added",
            "This is the sum of the losses of the possible classes, as if all of them had "
            "happened. Only one did, so it is their probabilities that add.",
            lambda possible, z: -(log_softmax(z) * possible).sum(axis=1),
        ),
        Mistake(
            "even_target",
            "This is the cross-entropy with a target spread evenly over the possible classes. The "
            "label does not say that they are equally likely, only that one of them is true.",
            lambda possible, z: -(log_softmax(z) * possible).sum(axis=1) / possible.sum(axis=1),
        ),
        Mistake(
            "likeliest_only",
            "This is the loss of the likeliest possible class alone. The other possible classes "
            "add to the probability too.",
            lambda possible, z: -np.where(possible, log_softmax(z), -np.inf).max(axis=1),
        ),
        Mistake(
            "masked_with_zero",
            "The classes that are ruled out still count, as if their logits were 0. The "
            "exponential of 0 is 1.",
            lambda possible, z: np.logaddexp.reduce(z, 1) - np.logaddexp.reduce(z * possible, 1),
        ),
        Mistake(
            "overflow",
            "Your losses are right for small logits, but not for logits near 1,000, whose "
            "exponentials overflow.",
            lambda possible, z: from_shifted_powers(possible, z, np.zeros_like),
        ),
        Mistake(
            "underflow",
            "Your loss is infinite when every possible class lies far below the largest logit, as "
            "happens if their total underflows to 0. That sum needs a shift of its own.",
            lambda possible, z: -np.log((softmax(z) * possible).sum(axis=1)),
        ),
    ),
    alternatives=(
        row_by_row,
        lambda possible, z: np.logaddexp.reduce(z, 1) - np.logaddexp.reduce(z - 1e9 * ~possible, 1),
    ),
)

EXERCISES = (MULTICLASS_HINGE, PARTIAL_LABEL_LOSS)
