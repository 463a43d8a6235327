"""Lab 8: losses for quantities and classes, the softmax, and multinomial regression."""

import numpy as np

from mlcore import activations, losses
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake

sigmoid, softmax = activations.sigmoid, activations.softmax


def predictions(rng: np.random.Generator) -> Cases:
    yield np.array([1.0, 5.0, 0.0]), np.array([0.0, 0.0, 4.0]), 2.0
    yield np.array([3, 0, 2, 7]), np.array([2, 6, 2, 4]), 3.0
    yield np.array([0.25]), np.array([1.0]), 0.5
    for size in (6, 15, 40):
        yield rng.normal(0, 2, size), rng.normal(0, 2, size), rng.uniform(0.3, 3)


def huber_in_pieces(y: Array, prediction: Array, delta: float) -> list:
    return [r * r / 2 if abs(r) < delta else delta * abs(r) - delta**2 / 2 for r in y - prediction]


def huber_without_branch(y: Array, prediction: Array, delta: float) -> Array:
    inner = np.minimum(abs(y - prediction), delta)
    return inner * (abs(y - prediction) - inner / 2)


def straight_piece_displaced(value: list, y: Array, prediction: Array, delta: float) -> bool:
    error = value - losses.huber_loss(y, prediction, delta)
    far = abs(y - prediction) > delta
    return bool(far.sum() > 1 and np.allclose(error, far * error[far][0]))


INTEGER_RESULT = (
    "Your results were cut to whole numbers: an array made in the likeness of an integer one holds "
    "integers too. Store them as floats."
)

HUBER_LOSS = Exercise(
    "huber_loss(y, prediction, delta)",
    section="Three losses for a quantity",
    reference=losses.huber_loss,
    cases=predictions,
    ruled_out=("mlcore.losses.huber_loss", "scipy.special.huber"),
    hints=(
        "Only the size of a residual matters. Work that out first.",
        "Equation (8.3) has two pieces. Compute both for every example, and let `np.where` choose.",
    ),
    mistakes=(
        Mistake(
            "signed_test",
            "Large negative residuals have the squared loss here. Choose the piece by the size of "
            "the residual, whatever its sign.",
            lambda y, p, d: np.where(y - p <= d, (y - p) ** 2 / 2, d * (abs(y - p) - d / 2)),
        ),
        Mistake(
            "signed_line",
            "The straight piece is negative for a negative residual. It needs the size too.",
            lambda y, p, d: np.where(abs(y - p) <= d, (y - p) ** 2 / 2, d * (y - p - d / 2)),
        ),
        Mistake(
            "no_half",
            "Small residuals have twice the loss that they should: the squared piece has a factor "
            "of 1/2.",
            lambda y, p, d: np.where(abs(y - p) <= d, (y - p) ** 2, d * (abs(y - p) - d / 2)),
        ),
        Mistake(
            "pieces_do_not_meet",
            "Your loss jumps at `delta`. The straight piece has the right slope but the wrong "
            "height: check the 1/2 in it, and what the brackets enclose.",
            lambda y, p, d: np.where(abs(y - p) <= d, (y - p) ** 2 / 2, d * abs(y - p)),
            recognise=straight_piece_displaced,
        ),
        Mistake(
            "slope_of_one",
            "Your straight piece has a slope of 1. Its slope should be `delta`.",
            lambda y, p, d: np.where(abs(y - p) <= d, (y - p) ** 2 / 2, abs(y - p) - d / 2),
        ),
        Mistake(
            "cost_for_loss",
            "This is the cost, the mean of the losses. Return one loss for each example.",
            lambda y, p, d: losses.huber_loss(y, p, d).mean(),
        ),
        Mistake(
            "signed_test_reversed",
            "Predictions far below their targets have the squared loss here. Choose the piece by "
            "the size of the residual, whatever its sign.",
            lambda y, p, d: np.where(p - y <= d, (y - p) ** 2 / 2, d * (abs(y - p) - d / 2)),
        ),
        Mistake(
            "no_halves",
            "Both pieces have lost their factor of 1/2. Compare each with equation (8.3).",
            lambda y, p, d: np.where(abs(y - p) <= d, (y - p) ** 2, d * (abs(y - p) - d)),
        ),
        Mistake(
            "pieces_swapped",
            "The pieces have changed places. It is the small residuals that are squared.",
            lambda y, p, d: np.where(abs(y - p) > d, (y - p) ** 2 / 2, d * (abs(y - p) - d / 2)),
        ),
        Mistake(
            "integer_result",
            INTEGER_RESULT,
            lambda y, p, d: losses.huber_loss(y, p, d).astype(y.dtype),
        ),
    ),
    alternatives=(huber_in_pieces, huber_without_branch),
)


def signed_labels(rng: np.random.Generator) -> Cases:
    yield np.array([1, 1, -1]), np.array([2.0, 0.5, 0.5])
    yield np.array([-1, -1, -1, 1]), np.array([-3.0, -1.0, -0.25, 0.0])
    yield np.array([-1]), np.array([2.0])
    for size in (6, 15, 40):
        yield rng.choice([-1, 1], size), rng.normal(0, 2, size)


HINGE_LOSS = Exercise(
    "hinge_loss(y, score)",
    section="The hinge loss",
    reference=losses.hinge_loss,
    cases=signed_labels,
    ruled_out=("mlcore.losses.hinge_loss", "sklearn.metrics.hinge_loss"),
    hints=(
        "Find each example's margin. By how much does it fall short of 1?",
        "A negative shortfall costs nothing. Equation (8.6) needs the NumPy function that "
        "compares element by element.",
    ),
    mistakes=(
        Mistake(
            "max_with_array_as_axis",
            "`np.max` takes its second argument for an axis. To compare element by element, "
            "use `np.maximum`.",
            lambda y, score: np.max(0, 1 - y * score),
        ),
        Mistake(
            "largest_shortfall",
            "This is the single largest shortfall, as `np.max` gives. `np.maximum` compares "
            "each element with zero.",
            lambda y, score: np.max(1 - y * score, 0),
        ),
        Mistake(
            "zero_one_labels",
            "Every negative case has a loss of 1, as if its label were 0. Keep it at -1.",
            lambda y, score: losses.hinge_loss(y > 0, score),
        ),
        Mistake(
            "recoded_twice",
            "Your negative cases behave as if their label were -3, as happens when it is recoded "
            "again. The labels are -1 and +1 already.",
            lambda y, score: losses.hinge_loss(2 * y - 1, score),
        ),
        Mistake(
            "no_floor",
            "A margin above 1 earns a negative loss here. Its loss should be exactly zero.",
            lambda y, score: 1 - y * score,
        ),
        Mistake(
            "cost_for_loss",
            "This is the cost, the mean of the losses. Return one loss for each example.",
            lambda y, score: losses.hinge_loss(y, score).mean(),
        ),
        Mistake(
            "no_margin",
            "Only scores on the wrong side of zero have any loss here. The hinge asks for a "
            "margin of 1.",
            lambda y, score: np.maximum(0, -y * score),
        ),
        Mistake(
            "margin_added",
            "Your loss grows with the margin. A larger margin should have a smaller loss.",
            lambda y, score: losses.hinge_loss(-y, score),
        ),
        Mistake(
            "minimum",
            "You kept the negative shortfalls and dropped the positive ones. Zero is the least "
            "that a loss can be, so take the larger of the two.",
            lambda y, score: np.minimum(0, 1 - y * score),
        ),
    ),
    alternatives=(
        lambda y, score: np.clip(1 - y * score, 0, None),
        lambda y, score: [max(0, 1 - label * z) for label, z in zip(y, score)],
    ),
)


def binary_logits(rng: np.random.Generator) -> Cases:
    yield np.array([1, 0]), np.array([0.0, 2.0])
    yield np.array([0]), np.array([-1.0])
    for size in (3, 6, 15, 40):
        yield rng.integers(2, size=size), rng.uniform(-6, 6, size)
    yield np.array([1, 0, 1, 0, 0]), np.array([-1000.0, 1000.0, 1000.0, -1000.0, 40.0])


def from_probability(y: Array, q: Array) -> Array:
    return -(y * np.log(q) + (1 - y) * np.log(1 - q))


BINARY_CROSS_ENTROPY = Exercise(
    "binary_cross_entropy(y, z)",
    section="Binary cross-entropy",
    reference=losses.binary_cross_entropy,
    cases=binary_logits,
    ruled_out=(
        "mlcore.losses.binary_cross_entropy",
        "mlcore.metrics.log_loss",
        "mlcore.losses.multiclass_cross_entropy",
        "mlcore.losses.kl_loss",
        "mlcore.logistic.log_likelihood",
        "mlcore.multinomial.log_likelihood",
        "sklearn.metrics.log_loss",
    ),
    hints=(
        "A probability that has rounded to 0 or 1 cannot be mended. Write the loss in terms of "
        "the logit on paper first.",
        "The section on the hinge writes this loss in terms of the margin. `np.logaddexp(a, b)` "
        "is the logarithm of `exp(a) + exp(b)`, without overflow.",
    ),
    mistakes=(
        Mistake(
            "minus_on_first_term",
            "Your negative cases have negative losses. The minus sign covers both terms.",
            lambda y, z: -y * np.log(sigmoid(z)) + (1 - y) * np.log(1 - sigmoid(z)),
        ),
        Mistake(
            "sign_reversed",
            "These are log-probabilities. The loss is minus the logarithm, and never negative.",
            lambda y, z: -losses.binary_cross_entropy(y, z),
        ),
        Mistake(
            "labels_swapped",
            "These are the losses for the class that did not occur. A positive case with a large "
            "logit should have almost none.",
            lambda y, z: losses.binary_cross_entropy(1 - y, z),
        ),
        Mistake(
            "rounded_probability",
            "Your losses are right for small logits but not for large ones, as when the "
            "probability rounds to 0 or 1 before its logarithm is taken. Work from the logit.",
            lambda y, z: from_probability(y, sigmoid(z)),
            # At a logit of 40 nothing overflows, but the sigmoid is exactly 1.
            recognise=lambda value, y, z: z[-1] == 40 and not np.isfinite(value[-1]),
        ),
        Mistake(
            "overflow",
            "Your losses are right for small logits but not for large ones, as when an "
            "exponential overflows or underflows. NumPy has a function for the logarithm of a sum "
            "of exponentials.",
            lambda y, z: np.log(1 + np.exp((1 - 2 * y) * z)),
            recognise=lambda value, y, z: max(z) == 1000 and not np.isfinite(value).all(),
        ),
        Mistake(
            "clipped",
            "Your loss stops growing, as it does when the probability is clipped or has a small "
            "number added. Work from the logit, and neither is needed.",
            lambda y, z: from_probability(y, np.clip(sigmoid(z), 1e-12, 1 - 1e-12)),
            recognise=lambda value, y, z: max(z) == 1000 and 5 < value[0] < 750,
        ),
        Mistake(
            "cost_for_loss",
            "This is the cost, the mean of the losses. Return one loss for each example.",
            lambda y, z: losses.binary_cross_entropy(y, z).mean(),
        ),
        Mistake(
            "summed",
            "This is the total of the losses. Return one loss for each example.",
            lambda y, z: losses.binary_cross_entropy(y, z).sum(),
        ),
        Mistake(
            "terms_not_added",
            "You returned the two terms of equation (8.4) separately. Add them, to get one loss "
            "for each example.",
            lambda y, z: (y * np.logaddexp(0, -z), (1 - y) * np.logaddexp(0, z)),
        ),
        Mistake(
            "primary_term_only",
            "Your negative cases have no loss. Equation (8.4) has a second term for them.",
            lambda y, z: y * np.logaddexp(0, -z),
        ),
        Mistake(
            "margin_from_zero_one",
            "Every negative case has a loss of log 2, as when a label of 0 makes a margin of 0. "
            "The margin needs labels of -1 and +1.",
            lambda y, z: np.logaddexp(0, -y * z),
        ),
        Mistake(
            "one_in_logaddexp",
            "Your losses have e where the formula has 1, as when `np.logaddexp` is given a 1. It "
            "exponentiates both of its arguments. Which number has an exponential of 1?",
            lambda y, z: np.logaddexp(1, (1 - 2 * y) * z),
        ),
        Mistake(
            "logits_as_probabilities",
            "This is equation (8.4) with `z` in the place of the probability q, but `z` holds "
            "logits.",
            from_probability,
        ),
        Mistake(
            "bits",
            "These losses are in bits. Use the natural logarithm, for nats.",
            lambda y, z: losses.binary_cross_entropy(y, z) / np.log(2),
        ),
    ),
    alternatives=(
        lambda y, z: np.logaddexp(0, z) - y * z,
        lambda y, z: np.maximum(z, 0) - y * z + np.log1p(np.exp(-abs(z))),
        lambda y, z: y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z),
    ),
)


# Only a row's own largest score is a safe shift here: its first, last, least and mean are not.
EXTREME_SCORES = np.array([[-1000.0, 1000.0, 999.0, -1000.0], [-1000.0, -999.0, -998.0, -997.0]])


def score_tables(rng: np.random.Generator) -> Cases:
    yield (np.array([[0, 0, 0], [2, 1, 0]]),)
    yield (np.array([[1.0, -1.0]]),)
    for shape in [(4, 3), (2, 5), (7, 2), (6, 4)]:
        yield (rng.normal(0, 2, shape),)
    yield (EXTREME_SCORES,)


def row_shares(powers: Array) -> Array:
    return powers / powers.sum(axis=1, keepdims=True)


SOFTMAX = Exercise(
    "softmax(z)",
    section="Softmax",
    reference=softmax,
    cases=score_tables,
    ruled_out=(
        "mlcore.activations.softmax",
        "mlcore.activations.log_softmax",
        "mlcore.nn.LogSoftmax",
        "mlcore.maxent.exponential_family",
        "scipy.special.softmax",
        "scipy.special.log_softmax",
    ),
    hints=(
        "Each row is a separate example. Which change to a row's scores leaves its probabilities "
        "alone, and makes the exponentials safe?",
        "Shift each row by its own largest score, then apply equation (8.7). With `axis=1` and "
        "`keepdims=True`, a maximum or a sum is a column that lines up with the rows.",
    ),
    mistakes=(
        Mistake(
            "whole_array",
            "Your whole table adds up to 1. Each row should, so give each row its own total.",
            lambda z: softmax(z.ravel()).reshape(z.shape),
            recognise=lambda value, z: (
                np.shape(value) == z.shape and np.isclose(np.sum(value), 1) and np.any(value[1:])
            ),
        ),
        Mistake(
            "wrong_axis",
            "Your columns add up to 1. The classes of one example lie along a row.",
            lambda z: softmax(z.T).T,
            recognise=lambda value, z: (
                np.shape(value) == z.shape and np.allclose(np.sum(value, axis=0), 1)
            ),
        ),
        Mistake(
            "no_keepdims",
            "Your result is what comes of lining up a flat array, with a number for each row, with "
            "the columns. Check that a row's total, and its maximum, are kept as a column.",
            lambda z: np.exp(z) / np.exp(z).sum(axis=1),
        ),
        Mistake(
            "no_shift",
            "Your probabilities are right for small scores, but not for large ones, whose "
            "exponentials overflow. The safe shift for a row is its own largest score.",
            lambda z: row_shares(np.exp(z)),
        ),
        Mistake(
            "one_shift",
            "A row that lies far below the others comes out as 0/0, as when the whole table has "
            "one shift. Each row needs its own.",
            lambda z: row_shares(np.exp(z - z.max())),
        ),
        Mistake(
            "unsafe_shift",
            "This is right on paper, but an exponential still overflows or underflows. Only a "
            "row's largest score is always a safe shift.",
            lambda z: row_shares(np.exp(z - z.mean(axis=1, keepdims=True))),
            recognise=lambda value, z: z.max() == 1000 and not np.isfinite(value).all(),
        ),
        Mistake(
            "shifted_by_column",
            "This is the softmax after each column has been shifted by its own largest score, "
            "which changes the differences within a row. Every score in a row must move by the "
            "same amount.",
            lambda z: row_shares(np.exp(z - z.max(axis=0))),
        ),
        Mistake(
            "integer_result",
            INTEGER_RESULT,
            lambda z: softmax(z).astype(z.dtype),
        ),
    ),
    alternatives=(
        lambda z: np.exp(z - np.logaddexp.reduce(z, axis=1)[:, None]),
        lambda z: [np.exp(row - max(row)) / sum(np.exp(row - max(row))) for row in z],
    ),
)


def labelled_scores(rng: np.random.Generator) -> Cases:
    yield np.array([0, 1]), np.array([[2.0, 1.0, 0.0], [0.0, 0.0, 3.0]])
    yield np.array([1]), np.array([[1.0, -1.0]])
    for n_rows, n_classes in [(4, 3), (2, 5), (7, 2), (9, 4)]:
        yield rng.integers(n_classes, size=n_rows), rng.normal(0, 1.5, (n_rows, n_classes))
    yield np.array([3, 0, 2]), EXTREME_SCORES[[0, 1, 0]]


def picked(y: Array, table: Array) -> Array:
    return table[np.arange(len(y)), y]


def shifted(z: Array) -> Array:
    return z - z.max(axis=1, keepdims=True)


MULTICLASS_CROSS_ENTROPY = Exercise(
    "multiclass_cross_entropy(y, z)",
    section="Computing from logits",
    reference=losses.multiclass_cross_entropy,
    cases=labelled_scores,
    points=2,
    ruled_out=(
        "mlcore.losses.multiclass_cross_entropy",
        "mlcore.activations.log_softmax",
        "mlcore.losses.kl_loss",
        "mlcore.multinomial.log_likelihood",
        "mlcore.nn.LogSoftmax",
        "scipy.special.log_softmax",
        "sklearn.metrics.log_loss",
    ),
    hints=(
        "Your `softmax` can return an exact 0, so its logarithm will not do. Use equation (8.12).",
        "To take one entry from each row, index with two arrays of the same length: the row "
        "numbers and the column numbers.",
    ),
    mistakes=(
        Mistake(
            "no_logarithm",
            "This is minus the probability of the true class. The loss takes its logarithm.",
            lambda y, z: -picked(y, softmax(z)),
        ),
        Mistake(
            "log_of_softmax",
            "Your loss fails when the true class lies far below the largest, as when its tiny "
            "probability is formed before the logarithm. Take that on paper first, as in equation "
            "(8.12).",
            lambda y, z: -np.log(picked(y, softmax(z))),
        ),
        Mistake(
            "no_shift",
            "Your losses are right for small logits, but not for large ones, whose exponentials "
            "overflow or underflow. The safe shift for a row is its own largest score.",
            lambda y, z: np.log(np.exp(z).sum(axis=1)) - picked(y, z),
            recognise=lambda value, y, z: z.max() == 1000 and not np.isfinite(value).all(),
        ),
        Mistake(
            "clipped",
            "Your loss stops growing, as it does when the probability is clipped or has a small "
            "number added. Work from the logits, and neither is needed.",
            lambda y, z: -np.log(picked(y, softmax(z)) + 1e-15),
            recognise=lambda value, y, z: z.max() == 1000 and 5 < value[0] < 750,
        ),
        Mistake(
            "whole_columns",
            "You have a number for every pair of examples. That comes of taking whole columns "
            "where each row needs one entry, or of a column meeting a flat array.",
            lambda y, z: -activations.log_softmax(z)[:, y],
            recognise=lambda value, y, z: np.shape(value) == (len(y), len(y)) != z.shape,
        ),
        Mistake(
            "sign_reversed",
            "These are log-probabilities. The loss is minus the logarithm, and never negative.",
            lambda y, z: -losses.multiclass_cross_entropy(y, z),
        ),
        Mistake(
            "bits",
            "These losses are in bits. Use the natural logarithm, for nats.",
            lambda y, z: losses.multiclass_cross_entropy(y, z) / np.log(2),
        ),
        Mistake(
            "cost_for_loss",
            "This is the cost, the mean of the losses. Return one loss for each example.",
            lambda y, z: losses.multiclass_cross_entropy(y, z).mean(),
        ),
        Mistake(
            "half_shifted",
            "Each loss is out by its row's largest score, as when only one part of equation "
            "(8.12) is shifted. It shifts both the true class's score and those in the sum.",
            lambda y, z: losses.multiclass_cross_entropy(y, z) - z.max(axis=1),
        ),
        Mistake(
            "whole_array",
            "Your sum of exponentials runs over the whole table. Each row needs its own.",
            lambda y, z: np.log(np.exp(shifted(z)).sum()) - picked(y, shifted(z)),
        ),
    ),
    alternatives=(
        lambda y, z: np.logaddexp.reduce(z, axis=1) - picked(y, z),
        lambda y, z: [np.logaddexp.reduce(row - row[c]) for c, row in zip(y, z)],
    ),
)


def smooth_labels(y: Array, n_classes: int, share: float) -> Array:
    return (1 - share) * np.eye(n_classes)[y] + share / n_classes


def label_lists(rng: np.random.Generator) -> Cases:
    yield np.array([2, 0]), 3, 0.3
    yield np.array([1, 0, 1]), 4, 0.2
    yield np.array([0, 1, 1]), 2, 0.0
    yield np.array([1]), 2, 1.0
    for n_rows, n_classes in [(6, 3), (4, 5), (9, 4)]:
        yield rng.integers(n_classes, size=n_rows), n_classes, rng.uniform(0.01, 0.5)


SMOOTH_LABELS = Exercise(
    "smooth_labels(y, n_classes, share)",
    section="When the target is a distribution",
    reference=smooth_labels,
    cases=label_lists,
    hints=(
        "Start with the one-hot table. What must each row of the result add up to?",
        "Compare a column of labels with a row of class numbers to get the one-hot table. Shrink "
        "it to make room, and then give every entry an equal part of the share.",
    ),
    mistakes=(
        Mistake(
            "width_from_labels",
            "Your table is only as wide as the labels that happen to occur. Use `n_classes`.",
            lambda y, k, share: smooth_labels(y, y.max() + 1, share),
            recognise=lambda value, y, k, share: np.shape(value)[1] == y.max() + 1 < k,
        ),
        Mistake(
            "wrong_classes_only",
            "You spread the share over the wrong classes only. The true class gets its part too.",
            lambda y, k, share: np.where(np.eye(k)[y], 1 - share, share / (k - 1)),
        ),
        Mistake(
            "true_class_overwritten",
            "Your rows add up to less than 1: the true class has lost its part of the share.",
            lambda y, k, share: np.where(np.eye(k)[y], 1 - share, share / k),
        ),
        Mistake(
            "nothing_taken",
            "Your rows add up to more than 1. Take the share from the true class first.",
            lambda y, k, share: np.eye(k)[y] + share / k,
        ),
        Mistake(
            "labels_from_one",
            "Every peak is one column out. Classes are numbered from 0, like the columns.",
            lambda y, k, share: smooth_labels(y - 1, k, share),
        ),
        Mistake(
            "share_not_divided",
            "Every class gets the whole share, so your rows add up to more than 1. Divide it among "
            "them.",
            lambda y, k, share: (1 - share) * np.eye(k)[y] + share,
        ),
        Mistake(
            "renormalised",
            "Your rows add up to 1, but they are smoothed too little, as when the share is added "
            "on top and the row is then divided by its total. That division shrinks the share too. "
            "Take the share from the true class first.",
            lambda y, k, share: (np.eye(k)[y] + share / k) / (1 + share),
        ),
    ),
    alternatives=(
        lambda y, k, share: np.where(y[:, None] == np.arange(k), 1 - share, 0) + share / k,
        lambda y, k, share: [[(c == i) * (1 - share) + share / k for c in range(k)] for i in y],
    ),
)


def multinomial_gradient(design: Array, p: Array, theta: Array) -> Array:
    return design.T @ losses.kl_loss_gradient(p, design @ theta) / len(design)


def multinomial_models(rng: np.random.Generator) -> Cases:
    design = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 5.0]])
    yield design, np.eye(3)[[0, 0, 1, 2]], np.zeros((2, 3))
    for n_rows, n_columns, n_classes in [(1, 2, 3), (5, 3, 2), (7, 2, 4), (20, 5, 3)]:
        design = np.column_stack([np.ones(n_rows), rng.normal(size=(n_rows, n_columns - 1))])
        p = rng.dirichlet(np.ones(n_classes), n_rows)
        yield design, p, rng.normal(size=(n_columns, n_classes))


MULTINOMIAL_GRADIENT = Exercise(
    "multinomial_gradient(design, p, theta)",
    section="Multi-class cross-entropy",
    reference=multinomial_gradient,
    cases=multinomial_models,
    points=3,
    ruled_out=("mlcore.multinomial.gradient", "mlcore.losses.kl_loss_gradient"),
    hints=(
        "Equation (8.10) gives the slope of one row's loss along each of its logits. Which of "
        "those logits does `theta[j, c]` move, and at what rate?",
        "It moves only logit `c`, at the rate `design[i, j]` in row `i`. Multiply the two slopes "
        "and average over the rows. One matrix product does the sums for every `j` and `c`.",
    ),
    mistakes=(
        Mistake(
            "sign_reversed",
            "Every sign is reversed, as for a log-likelihood. The slope of a loss is prediction "
            "minus truth.",
            lambda A, p, theta: -multinomial_gradient(A, p, theta),
        ),
        Mistake(
            "sum_for_mean",
            "This is the gradient of the total loss. The cost is the mean over the rows.",
            lambda A, p, theta: multinomial_gradient(A, p, theta) * len(A),
        ),
        Mistake(
            "mean_over_classes_too",
            "Your gradient is too small by a factor of the number of classes. Average over the "
            "rows only.",
            lambda A, p, theta: multinomial_gradient(A, p, theta) / p.shape[1],
        ),
        Mistake(
            "no_softmax",
            "This is the gradient that you get with logits in place of probabilities. Equation "
            "(8.10) needs the softmax.",
            lambda A, p, theta: A.T @ (A @ theta - p) / len(A),
        ),
        Mistake(
            "transposed",
            "Your table is transposed. Like `theta`, it needs a column for each class.",
            lambda A, p, theta: multinomial_gradient(A, p, theta).T,
        ),
        Mistake(
            "hard_targets",
            "This is the gradient for the likeliest class of each target alone. Use the whole "
            "distribution.",
            lambda A, p, theta: multinomial_gradient(A, np.eye(p.shape[1])[p.argmax(1)], theta),
        ),
        Mistake(
            "log_likelihood_gradient",
            "This is the gradient of the log-likelihood, as in chapter 3. The cost has the "
            "opposite sign, and is a mean over the rows.",
            lambda A, p, theta: -multinomial_gradient(A, p, theta) * len(A),
        ),
        Mistake(
            "divided_by_columns",
            "This is the total gradient divided by the number of columns in the design. The mean "
            "is over its rows.",
            lambda A, p, theta: multinomial_gradient(A, p, theta) * len(A) / len(theta),
        ),
        Mistake(
            "sigmoid_for_softmax",
            "This is the gradient that you get with a sigmoid of each logit, and those do not add "
            "up to 1. Use the softmax.",
            lambda A, p, theta: A.T @ (sigmoid(A @ theta) - p) / len(A),
        ),
    ),
    alternatives=(
        lambda A, p, theta: np.einsum("ij,ic->jc", A, softmax(A @ theta) - p) / len(A),
        lambda A, p, theta: np.mean(
            [np.outer(a, error) for a, error in zip(A, softmax(A @ theta) - p)], axis=0
        ),
    ),
)

EXERCISES = (
    HUBER_LOSS,
    HINGE_LOSS,
    BINARY_CROSS_ENTROPY,
    SOFTMAX,
    MULTICLASS_CROSS_ENTROPY,
    SMOOTH_LABELS,
    MULTINOMIAL_GRADIENT,
)
