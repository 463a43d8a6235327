"""Lab 3: the log-likelihood, its gradient, Newton's method, odds ratios and thresholds."""

import numpy as np

from mlcore import logistic, metrics
from mlcore.activations import sigmoid
from mlcore.arrays import Array
from mlcore.least_squares import design_matrix
from mlcore.logistic import gradient, information_matrix, log_likelihood, probability
from workbook.checking.exercise import Cases, Exercise, Mistake


def happened(y: Array, q: Array) -> Array:
    return np.where(y == 1, q, 1 - q)


def outcomes(rng: np.random.Generator) -> Cases:
    yield np.array([1, 0, 0]), np.array([0.9, 0.9, 0.2])
    yield np.array([0, 1, 0, 1]), np.array([0.0, 0.0, 1.0, 1.0])
    for size in (1, 6, 11):
        yield rng.integers(2, size=size), rng.random(size)


OUTCOME_PROBABILITIES = Exercise(
    "outcome_probabilities(y, q)",
    section="The probability of the data",
    reference=happened,
    cases=outcomes,
    hints=(
        "If the model gave the positive class 0.9 and the row was negative, what did it give to "
        "what happened?",
        "Either type in equation (3.1), or let `np.where(condition, a, b)` choose between two "
        "arrays, element by element.",
    ),
    mistakes=(
        Mistake(
            "classes_swapped",
            "These are the probabilities of what did not happen. `q` belongs to the rows where "
            "`y` is 1.",
            lambda y, q: happened(1 - y, q),
        ),
        Mistake(
            "primary_only",
            "The negative rows have come out as 0. They need the probability of their own class.",
            lambda y, q: y * q,
        ),
        Mistake(
            "multiplied",
            "This is the product, the likelihood of all the rows. Return one value for each row.",
            lambda y, q: happened(y, q).prod(),
        ),
        Mistake(
            "if_on_array",
            "Python was asked for one true or false about a whole array, as happens in an `if`. "
            "Each row needs its own answer: use `np.where` or arithmetic.",
            lambda y, q: q if y == 1 else 1 - q,
        ),
        Mistake(
            "powers_added",
            "Every value is 1 too large, as when the two factors of equation (3.1) are added. The "
            "one that does not apply equals 1, so they are multiplied.",
            lambda y, q: q**y + (1 - q) ** (1 - y),
        ),
        Mistake(
            "powers_as_factors",
            "Every value is 0. One way to get that is to multiply by `y` and `1 - y`, one of "
            "which is always zero. In equation (3.1) they are powers, which Python writes with "
            "`**`.",
            lambda y, q: q * y * (1 - q) * (1 - y),
        ),
    ),
    alternatives=(
        lambda y, q: q**y * (1 - q) ** (1 - y),
        lambda y, q: y * q + (1 - y) * (1 - q),
        lambda y, q: [b if a else 1 - b for a, b in zip(y, q)],
    ),
)


def moderate_fits(rng: np.random.Generator) -> Cases:
    yield design_matrix([0, 1, 2]), np.array([0, 1, 1]), np.array([-1.0, 0.5])
    yield design_matrix([0, 1, 2]), np.array([1, 0, 1]), np.array([0.5, 1.0])
    for n_rows, n_inputs in [(8, 1), (12, 2), (15, 2), (20, 3), (30, 4)]:
        design = design_matrix(rng.normal(size=(n_rows, n_inputs)))
        yield design, rng.permutation(n_rows) % 2, rng.uniform(-0.7, 0.7, n_inputs + 1)


def any_fits(rng: np.random.Generator) -> Cases:
    yield from moderate_fits(rng)
    yield design_matrix([-1000, -1000, 50, 1000]), np.array([1, 0, 0, 0]), np.array([0.0, 1.0])


def log_of_probabilities(design: Array, y: Array, theta: Array) -> float:
    return np.log(happened(y, probability(design, theta))).sum()


def two_terms(design: Array, y: Array, theta: Array) -> tuple[float, float]:
    """The sums over positive and over negative rows."""
    positive, negative = (log_likelihood(design[y == c], y[y == c], theta) for c in (1, 0))
    return positive, negative


def clipped(design: Array, y: Array, theta: Array) -> float:
    return np.log(np.clip(happened(y, probability(design, theta)), 1e-15, 1)).sum()


def right_but_for_huge_logits(value: float, design: Array, y: Array, theta: Array) -> bool:
    """Whether a finite result fell short on the one case that clipping spoils."""
    return bool(np.abs(design @ theta).max() > 100 and log_likelihood(design, y, theta) < value < 0)


LOG_LIKELIHOOD = Exercise(
    "log_likelihood(design, y, theta)",
    section="From a product to a sum",
    reference=log_likelihood,
    cases=any_fits,
    points=2,
    ruled_out=(
        "mlcore.logistic.log_likelihood",
        "mlcore.losses.binary_cross_entropy",
        "mlcore.metrics.log_loss",
        "mlcore.multinomial.log_likelihood",
        "mlcore.losses.multiclass_cross_entropy",
        "sklearn.metrics.log_loss",
    ),
    hints=(
        "Start with the logits, one for each row. Equation (3.2) then needs one logarithm a row.",
        "Never form the probability. A positive row contributes minus the softplus of `-z`, and a "
        "negative row minus the softplus of `z`, where softplus is $\\log(1 + e^{z})$.",
    ),
    mistakes=(
        Mistake(
            "sign_reversed",
            "The sign is reversed. Logarithms of probabilities are never positive, and neither "
            "is their sum.",
            lambda A, y, theta: -log_likelihood(A, y, theta),
        ),
        Mistake(
            "mean",
            "This is the mean over the rows. The log-likelihood is their sum.",
            lambda A, y, theta: log_likelihood(A, y, theta) / len(y),
        ),
        Mistake(
            "not_summed",
            "These are the right terms, one for each row. Add them up.",
            lambda A, y, theta: -np.logaddexp(0, (1 - 2 * y) * (A @ theta)),
        ),
        Mistake(
            "one_sign",
            "The rows with `y` of 1 are right, but the others have the wrong sign. A minus in "
            "front must cover both terms, so check your brackets.",
            lambda A, y, theta: np.subtract(*two_terms(A, y, theta)),
        ),
        Mistake(
            "primary_only",
            "This is the sum over the positive rows alone. A negative row has a probability too.",
            lambda A, y, theta: two_terms(A, y, theta)[0],
        ),
        Mistake(
            "classes_swapped",
            "This scores the outcome that did not happen. Check the sign of the logit in each "
            "class: a large logit is good news for a positive row.",
            lambda A, y, theta: log_likelihood(A, 1 - y, theta),
        ),
        Mistake(
            "log_of_zero",
            "For huge logits your result is not finite. Most likely a probability rounds to 0, or "
            "an exponential overflows. Go straight from the logits with `np.logaddexp`.",
            log_of_probabilities,
            recognise=lambda value, A, y, theta: np.abs(A).max() > 100 and not np.isfinite(value),
        ),
        Mistake(
            "clipped",
            "For huge logits your result is too near zero, so a confident error counts for too "
            "little. Clipping a probability, or adding a little to it, does that. Work from the "
            "logits instead.",
            clipped,
            recognise=right_but_for_huge_logits,
        ),
        Mistake(
            "all_primary",
            "This scores every row as if it were positive. The sign of each logit depends on `y`.",
            lambda A, y, theta: log_likelihood(A, np.ones(len(y)), theta),
        ),
        Mistake(
            "softplus_as_log",
            "Your result is above zero, which no sum of logarithms of probabilities can be. A row "
            "with `y` of 1 contributes minus the softplus of `-z`, and your result has both of "
            "those signs reversed.",
            lambda A, y, theta: -log_likelihood(A, 1 - y, theta),
        ),
    ),
    alternatives=(
        lambda A, y, theta: y @ A @ theta - np.logaddexp(0, A @ theta).sum(),
        lambda A, y, theta: -y @ np.logaddexp(0, -A @ theta) - (1 - y) @ np.logaddexp(0, A @ theta),
    ),
)

LOG_LIKELIHOOD_GRADIENT = Exercise(
    "log_likelihood_gradient(design, y, theta)",
    section="The gradient",
    reference=gradient,
    cases=any_fits,
    ruled_out=("mlcore.logistic.gradient", "mlcore.multinomial.gradient"),
    hints=(
        "Find each row's residual first: its outcome minus its probability of the positive class.",
        "Equation (3.5) turns `N` residuals into `k` slopes. Which way round must the design "
        "matrix be for that product?",
    ),
    mistakes=(
        Mistake(
            "downhill",
            "Your gradient points downhill. The residual is the outcome minus the probability.",
            lambda A, y, theta: -gradient(A, y, theta),
        ),
        Mistake(
            "mean",
            "This is the gradient divided by the number of rows. The log-likelihood is a sum, and "
            "so is its slope.",
            lambda A, y, theta: gradient(A, y, theta) / len(y),
        ),
        Mistake(
            "no_sigmoid",
            "This is the result when the logits are subtracted from the outcomes. Turn them into "
            "probabilities first.",
            lambda A, y, theta: A.T @ (y - A @ theta),
        ),
        Mistake(
            "elementwise_product",
            "Each row is multiplied by its residual, but the rows are not added up. `*` only "
            "multiplies; the matrix product does both.",
            lambda A, y, theta: A.T * (y - probability(A, theta)),
        ),
        Mistake(
            "no_transpose",
            "The design matrix is the wrong way round for this product, which has to sum over "
            "its rows. Transpose it.",
            lambda A, y, theta: A @ (y - probability(A, theta)),
        ),
        Mistake(
            "extra_slope",
            "Each row's term has an extra factor, the sigmoid's slope. That has already cancelled "
            "against the derivative of the logarithm, leaving the plain residual.",
            lambda A, y, theta: A.T @ ((y - (q := probability(A, theta))) * q * (1 - q)),
        ),
    ),
    alternatives=(
        lambda A, y, theta: sum(a * (t - sigmoid(a @ theta)) for a, t in zip(A, y)),
        lambda A, y, theta: (y - 1 / (1 + np.exp(-A @ theta))) @ A,
    ),
)


def step_with(design: Array, y: Array, theta: Array, variance: Array) -> Array:
    information = design.T @ np.diag(variance) @ design
    return theta + np.linalg.solve(information, gradient(design, y, theta))


def reweighted_least_squares(design: Array, y: Array, theta: Array) -> Array:
    q = probability(design, theta)
    sd = np.sqrt(q * (1 - q))
    return np.linalg.lstsq(design * sd[:, np.newaxis], sd * (design @ theta) + (y - q) / sd)[0]


NEWTON_STEP = Exercise(
    "newton_step(design, y, theta)",
    section="Newton's method",
    reference=logistic.newton_step,
    cases=moderate_fits,
    points=2,
    ruled_out=(
        "mlcore.logistic.newton_step",
        "mlcore.logistic.newton_path",
        "mlcore.logistic.information_matrix",
        "mlcore.multinomial.information_matrix",
    ),
    hints=(
        "You have the gradient from exercise 3. What is missing is the curvature, a `(k, k)` "
        "matrix.",
        "The information matrix is $A^\\top V A$, and `np.diag` makes $V$ from the values "
        "$q(1 - q)$. Solve equation (3.8) for the step, and remember where the step starts from.",
    ),
    mistakes=(
        Mistake(
            "step_only",
            "This is the step. Return the place where it lands.",
            lambda A, y, theta: logistic.newton_step(A, y, theta) - theta,
        ),
        Mistake(
            "downhill",
            "You stepped the wrong way. The information matrix already has the minus sign of the "
            "second derivatives in it, so the step is added.",
            lambda A, y, theta: 2 * theta - logistic.newton_step(A, y, theta),
        ),
        Mistake(
            "unweighted",
            "Your curvature is that of least squares. Here each row counts in proportion to the "
            "slope of its sigmoid.",
            lambda A, y, theta: step_with(A, y, theta, np.ones(len(y))),
        ),
        Mistake(
            "weighted_by_q",
            "In your curvature each row counts in proportion to its probability. The sigmoid's "
            "slope has a second factor.",
            lambda A, y, theta: step_with(A, y, theta, probability(A, theta)),
        ),
        Mistake(
            "multiplied",
            "Your step is the gradient multiplied by the curvature. Sharper curvature should mean "
            "a shorter step, so solve for the step.",
            lambda A, y, theta: theta + information_matrix(A, theta) @ gradient(A, y, theta),
        ),
        Mistake(
            "elementwise_division",
            "Your result is a table, as `/` gives. Dividing element by element does not undo a "
            "matrix: use `np.linalg.solve`.",
            lambda A, y, theta: theta + gradient(A, y, theta) / information_matrix(A, theta),
        ),
        Mistake(
            "diagonal_only",
            "Your step is each slope over its own curvature, without the rest of the matrix. The "
            "parameters affect each other's slopes, so solve for them together.",
            lambda A, y, theta: (
                theta + gradient(A, y, theta) / np.diag(information_matrix(A, theta))
            ),
        ),
    ),
    alternatives=(
        reweighted_least_squares,
        lambda A, y, theta: step_with(A, y, theta, sigmoid(A @ theta) * sigmoid(-A @ theta)),
    ),
)


def changed_inputs(rng: np.random.Generator) -> Cases:
    yield np.array([3.0, 0.5, -1.0]), np.array([2, 3])
    yield np.array([15.043, -0.2322]), np.array([-10])
    for n_inputs in (3, 4, 6):
        yield rng.normal(size=n_inputs + 1), rng.uniform(-2, 2, n_inputs)


ODDS_RATIOS = Exercise(
    "odds_ratios(theta, changes)",
    section="Reading the fit",
    reference=lambda theta, changes: logistic.odds_ratios(theta) ** changes,
    cases=changed_inputs,
    ruled_out=("mlcore.logistic.odds_ratios",),
    hints=(
        "How much does the logit move when one input changes by the given amount?",
        "The odds are the exponential of the logit, so an amount added to the logit becomes a "
        "factor on the odds. The intercept plays no part.",
    ),
    mistakes=(
        Mistake(
            "change_in_logit",
            "These are the changes in the logit. Turn them into factors on the odds.",
            lambda theta, changes: theta[1:] * changes,
        ),
        Mistake(
            "one_unit",
            "These are the ratios for one unit of each input. Use `changes`.",
            lambda theta, changes: np.exp(theta[1:]),
        ),
        Mistake(
            "multiplied_outside",
            "This is the factor for one unit, times the change. Two units apply the factor twice, "
            "which squares it, so the change belongs inside the exponential.",
            lambda theta, changes: np.exp(theta[1:]) * changes,
        ),
        Mistake(
            "intercept_included",
            "Every factor has been multiplied by the exponential of the intercept, which should "
            "cancel in a ratio of odds.",
            lambda theta, changes: np.exp(theta[0] + theta[1:] * changes),
        ),
        Mistake(
            "all_at_once",
            "This is the factor for changing all the inputs together. Return one for each input.",
            lambda theta, changes: np.exp(theta[1:] @ changes),
        ),
        Mistake(
            "whole_theta",
            "`theta` starts with the intercept, which belongs to no input. Leave it out.",
            lambda theta, changes: np.exp(theta * changes),
        ),
        Mistake(
            "first_weight",
            "These factors all come from the first weight. Each input has its own, so take a "
            "slice of `theta`.",
            lambda theta, changes: np.exp(theta[1] * changes),
        ),
    ),
    alternatives=(
        lambda theta, changes: [np.e ** (w * u) for w, u in zip(theta[1:], changes)],
        lambda theta, changes: np.exp(theta[0] + theta[1:] * changes) / np.exp(theta[0]),
    ),
)


def total_cost(y: Array, q: Array, threshold: float, alarm: float, miss: float) -> float:
    # Counted, not scaled up from a mean, so that equally cheap thresholds tie exactly.
    counts = metrics.confusion_matrix(y, metrics.decide(q, threshold))
    return alarm * counts[0, 1] + miss * counts[1, 0]


def noisy_estimates(rng: np.random.Generator, size: int) -> tuple[Array, Array]:
    q = rng.integers(1, 20, size) / 20
    return (rng.random(size) < q).astype(int), q


def decisions(rng: np.random.Generator) -> Cases:
    y, q = np.array([0, 1, 0, 0, 1]), np.array([0.1, 0.3, 0.6, 0.7, 0.9])
    for threshold in (0.5, 0.3, 0.6, np.inf):
        yield y, q, threshold, 2, 5
    for size in (12, 20, 30):
        yield *noisy_estimates(rng, size), rng.uniform(0.1, 0.9), 3, int(rng.integers(4, 10))


TOTAL_COST = Exercise(
    "total_cost(y, q, threshold, false_positive_cost, false_negative_cost)",
    section="Unequal costs",
    reference=total_cost,
    cases=decisions,
    ruled_out=("mlcore.metrics.decision_cost",),
    hints=(
        "Make the decisions, count each kind of error, and multiply by its cost.",
        "A false positive is a row decided positive whose `y` is 0. On arrays of `True` and "
        "`False`, `&` means and, `~` means not, and `np.sum` counts. Bracket each comparison.",
    ),
    mistakes=(
        Mistake(
            "costs_swapped",
            "The two errors have each other's cost. A false positive is a row whose `y` is 0 and "
            "that was decided positive.",
            lambda y, q, t, alarm, miss: total_cost(y, q, t, miss, alarm),
        ),
        Mistake(
            "mean",
            "This is the cost per row. Return the total.",
            lambda y, q, t, alarm, miss: total_cost(y, q, t, alarm, miss) / len(y),
        ),
        Mistake(
            "strict_comparison",
            "A row exactly at the threshold is decided positive, and yours is not.",
            lambda y, q, t, alarm, miss: total_cost(y, q, np.nextafter(t, np.inf), alarm, miss),
        ),
        Mistake(
            "fixed_threshold",
            "Your decisions always cut at 0.5. Use the `threshold` that is passed in.",
            lambda y, q, t, alarm, miss: total_cost(y, q, 0.5, alarm, miss),
        ),
        Mistake(
            "unpriced",
            "This is the number of errors. Multiply each kind by its cost.",
            lambda y, q, t, alarm, miss: total_cost(y, q, t, 1, 1),
        ),
        Mistake(
            "every_decision",
            "This total has a cost for every decision, right or wrong. Only the errors count.",
            lambda y, q, t, alarm, miss: alarm * np.sum(q >= t) + miss * np.sum(q < t),
        ),
        Mistake(
            "unbracketed",
            "This is the error that comes of applying `&` to decimal numbers. Python applies `&` "
            "before it compares, so check that each comparison has its own brackets.",
            lambda y, q, t, alarm, miss: alarm * np.sum(q >= t & y == 0),
        ),
    ),
    alternatives=(
        lambda y, q, t, alarm, miss: np.where(q >= t, alarm * (1 - y), miss * y).sum(),
        lambda y, q, t, alarm, miss: sum(miss if a else alarm for a in y[(q >= t) != y]),
    ),
)


def priced_estimates(rng: np.random.Generator) -> Cases:
    y, q = np.array([0, 1, 0, 1]), np.array([0.1, 0.3, 0.6, 0.9])
    yield y, q, 1, 5
    yield y, q, 1, 1
    yield np.array([1, 1, 0, 0]), np.array([0.9, 0.3, 0.1, 0.6]), 1, 1
    yield np.array([0, 1, 0]), np.array([0.8, 0.4, 0.2]), 3, 1
    yield np.array([1, 0, 1]), np.array([0.7, 0.5, 0.2]), 1, 4
    yield np.array([1, 0, 0, 1, 0]), np.array([0.4, 0.4, 0.4, 0.8, 0.1]), 2, 3
    yield np.array([1, 0]), np.array([0.3, 0.6]), 1, 1  # 0.3 ties with infinity
    for size, alarm, miss in [(12, 1, 4), (20, 5, 2), (30, 2, 7)]:
        yield *noisy_estimates(rng, size), alarm, miss
    yield np.array([0, 1, 0]), np.array([0.2, 4 / 7, 0.57]), 1, 1  # on no grid


def first_cheapest(candidates: Array, y: Array, q: Array, alarm: float, miss: float) -> float:
    return min(candidates, key=lambda t: np.where(q >= t, alarm * (1 - y), miss * y).sum())


def rising(q: Array) -> Array:
    return np.append(np.sort(q), np.inf)


def by_running_totals(y: Array, q: Array, alarm: float, miss: float) -> float:
    candidates = np.unique(np.append(q, np.inf))[::-1]
    change = [np.sum(np.where(y, -miss, alarm)[q == t]) for t in candidates]
    return candidates[np.argmin(np.cumsum(change))]


CHEAPEST_THRESHOLD = Exercise(
    "cheapest_threshold(y, q, false_positive_cost, false_negative_cost)",
    section="Unequal costs",
    reference=metrics.cheapest_threshold,
    cases=priced_estimates,
    points=2,
    ruled_out=("mlcore.metrics.cheapest_threshold",),
    hints=(
        "List the candidates, and try each with your `total_cost`.",
        "`np.argmin` gives the position of the first of the smallest values. In what order should "
        "the candidates be, for the first to be the one that you want?",
    ),
    mistakes=(
        Mistake(
            "formula",
            "This is equation (3.10), which is best on average if the probabilities are right. "
            "Search for the threshold that is cheapest on these rows.",
            lambda y, q, alarm, miss: metrics.break_even_threshold(alarm, miss),
        ),
        Mistake(
            "lowest_of_ties",
            "Your threshold is one of the cheapest, but a higher one costs the same. Return the "
            "highest.",
            lambda y, q, alarm, miss: first_cheapest(rising(q), y, q, alarm, miss),
        ),
        Mistake(
            "no_infinity",
            "Your threshold is the best of the values in `q`, but here it costs no more never to "
            "decide positive. Check that `np.inf` is among the candidates that are really tried.",
            lambda y, q, alarm, miss: first_cheapest(np.sort(q)[::-1], y, q, alarm, miss),
        ),
        Mistake(
            "costs_swapped",
            "The two costs have changed places. The cost of a false positive comes first.",
            lambda y, q, alarm, miss: metrics.cheapest_threshold(y, q, miss, alarm),
        ),
        Mistake(
            "returned_cost",
            "This is the least cost. Return the threshold that achieves it.",
            lambda y, q, *costs: total_cost(y, q, metrics.cheapest_threshold(y, q, *costs), *costs),
        ),
        Mistake(
            "unsorted_ties",
            "Your threshold is one of the cheapest, but not the highest of them. Remember that "
            "`q` is in no particular order.",
            lambda y, q, alarm, miss: first_cheapest(np.append(q, np.inf)[::-1], y, q, alarm, miss),
        ),
        Mistake(
            "returned_position",
            "This looks like a position in a list of candidates. Return the candidate at that "
            "position.",
            lambda y, q, *costs: np.argmin([total_cost(y, q, t, *costs) for t in rising(q)[::-1]]),
        ),
        Mistake(
            "infinity_loses_ties",
            "Your threshold is one of the cheapest, but never deciding positive costs the same. "
            "`np.inf` is the highest candidate, so it wins any tie that it is in.",
            lambda y, q, *costs: first_cheapest(np.append(np.sort(q)[::-1], np.inf), y, q, *costs),
        ),
    ),
    alternatives=(
        lambda y, q, alarm, miss: first_cheapest(rising(q)[::-1], y, q, alarm, miss),
        by_running_totals,
    ),
)

EXERCISES = (
    OUTCOME_PROBABILITIES,
    LOG_LIKELIHOOD,
    LOG_LIKELIHOOD_GRADIENT,
    NEWTON_STEP,
    ODDS_RATIOS,
    TOTAL_COST,
    CHEAPEST_THRESHOLD,
)
