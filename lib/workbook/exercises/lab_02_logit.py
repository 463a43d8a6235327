"""Lab 2: odds, the logit, the sigmoid, and three kinds of prediction."""

import math

import numpy as np

from mlcore import activations
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake

sigmoid = activations.sigmoid


def probabilities(rng: np.random.Generator) -> Cases:
    yield (np.array([0.75]),)
    yield (np.array([0.2, 0.5, 0.9]),)
    yield (0.25,)
    yield (np.array([1e-12, 1 - 1e-6]),)
    for shape in [(7,), (3, 4), (2, 5)]:
        yield (rng.uniform(0.001, 0.999, shape),)


ODDS = Exercise(
    "odds(p)",
    section="Odds remove the ceiling",
    reference=activations.odds,
    cases=probabilities,
    ruled_out=("mlcore.activations.odds",),
    hints=(
        "Odds compare two probabilities: that the event happens, and that it does not.",
        "Equation (2.2) is one division. Arithmetic on an array acts on every element, so you "
        "need no loop, but you do need brackets around the denominator.",
    ),
    mistakes=(
        Mistake(
            "odds_against",
            "These are the odds against the event. The odds in its favour have the probability "
            "that it happens on top.",
            lambda p: (1 - p) / p,
        ),
        Mistake(
            "missing_brackets",
            "Every value is zero. Python divides before it subtracts, so `p / 1 - p` would do "
            "that: check that the whole denominator is in brackets.",
            lambda p: p / 1 - p,
        ),
        Mistake(
            "wrong_direction",
            "This formula turns odds into a probability. To go the other way, divide by the "
            "probability that the event does not happen.",
            lambda p: p / (1 + p),
        ),
        Mistake(
            "log_odds",
            "This is the logarithm of the odds, which is the next exercise. Leave it out here.",
            activations.logit,
        ),
    ),
    alternatives=(lambda p: 1 / (1 / p - 1), lambda p: np.exp(np.log(p) - np.log1p(-p))),
)

LOGIT = Exercise(
    "logit(p)",
    section="The logarithm removes the floor",
    reference=activations.logit,
    cases=probabilities,
    ruled_out=("mlcore.activations.logit", "scipy.special.logit"),
    hints=(
        "The logit is built from something that you have already written.",
        "Equation (2.3) takes the natural logarithm of the odds. In NumPy that is `np.log`.",
    ),
    mistakes=(
        Mistake(
            "wrong_base",
            "This is the logarithm of the odds to base 10. The logit uses the natural one, "
            "`np.log`.",
            lambda p: np.log10(p / (1 - p)),
        ),
        Mistake(
            "ratio_of_logs",
            "This is one logarithm divided by another. The logarithm of a ratio is a difference "
            "of logarithms: take the ratio first, or subtract.",
            lambda p: np.log(p) / np.log(1 - p),
        ),
        Mistake(
            "log_of_p",
            "This is the logarithm of the probability, which is never positive. The logit is the "
            "logarithm of the odds.",
            np.log,
        ),
        Mistake(
            "odds_against",
            "Every sign is reversed, so your odds are upside down. A probability above 0.5 has a "
            "positive logit.",
            lambda p: np.log((1 - p) / p),
        ),
        Mistake(
            "log_of_numerator",
            "In your result the logarithm covers `p` but not the division. Check where its "
            "bracket closes.",
            lambda p: np.log(p) / (1 - p),
        ),
        Mistake(
            "inverse",
            "This is the sigmoid, the inverse of the logit. The logit starts from a probability.",
            sigmoid,
        ),
        Mistake(
            "missing_brackets",
            "Every value is the logarithm of zero. Python divides before it subtracts, so `p / 1 "
            "- p` would do that: check that the whole denominator is in brackets.",
            lambda p: np.log(p / 1 - p),
        ),
        Mistake(
            "math_log",
            "Something in your code takes only a single number, as `math.log` does. NumPy's "
            "functions, such as `np.log`, take arrays too.",
            lambda p: math.log(p / (1 - p)),
        ),
    ),
    alternatives=(lambda p: np.log(p) - np.log1p(-p), lambda p: -np.log(1 / p - 1)),
)


def scores(rng: np.random.Generator) -> Cases:
    yield (np.array([0.0, 2.0]),)
    yield (np.array([-1, 0, 3]),)
    yield (-0.5,)
    yield (np.array([-1000.0, 1000.0]),)
    for shape in [(7,), (3, 4), (2, 5)]:
        yield (rng.normal(0, 3, shape),)
    yield (np.array([-1000.0, 900.0]),)  # one formula for the whole array, chosen by its total


SIGMOID = Exercise(
    "sigmoid(z)",
    section="Inverting the logit",
    reference=sigmoid,
    cases=scores,
    ruled_out=(
        "mlcore.activations.sigmoid",
        "mlcore.activations.softplus_derivative",
        "scipy.special.expit",
    ),
    hints=(
        "Test your formula in your head: it must give 0.5 at zero, and nearly 1 for a large score.",
        "Equation (2.5) has two forms. At a score of 1,000 the exponential is infinite in floating "
        "point. Which form divides infinity by infinity, and which does not?",
    ),
    mistakes=(
        Mistake(
            "missing_brackets",
            "Your result is 1 plus the exponential, not one over that. Python divides before it "
            "adds, so check that the whole denominator is in brackets.",
            lambda z: 1 / 1 + np.exp(-z),
        ),
        Mistake(
            "flipped_sign",
            "Your curve falls where the sigmoid rises: this is the sigmoid of `-z`. A sign "
            "may be reversed, or the cases for positive and negative scores exchanged.",
            lambda z: 1 / (1 + np.exp(z)),
        ),
        Mistake(
            "math_exp",
            "Something in your code takes only a single number, as `math.exp` does. NumPy's "
            "functions, such as `np.exp`, take arrays too.",
            lambda z: 1 / (1 + math.exp(-z)),
        ),
        Mistake(
            "overflow",
            "Your formula is right on paper, but gives `nan` for a large score, most likely from "
            "infinity divided by infinity. Try the other form in equation (2.5).",
            lambda z: np.exp(z) / (1 + np.exp(z)),
        ),
        Mistake(
            "minus_in_denominator",
            "Your denominator subtracts the exponential, so it is zero at `z = 0`. It should add.",
            lambda z: 1 / (1 - np.exp(-z)),
        ),
        Mistake(
            "integer_result",
            "Your probabilities have been cut down to whole numbers. A likely cause is storing "
            "them in an array of integers, such as `np.zeros_like` makes from integer scores.",
            lambda z: sigmoid(z).astype(np.asarray(z).dtype),
        ),
    ),
    alternatives=(
        lambda z: 0.5 * (1 + np.tanh(z / 2)),
        lambda z: np.exp(-np.logaddexp(0, -z)),
        lambda z: np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z))),
    ),
)

SIGMOID_DERIVATIVE = Exercise(
    "sigmoid_derivative(z)",
    section="Symmetry and slope",
    reference=activations.sigmoid_derivative,
    cases=scores,
    ruled_out=("mlcore.activations.sigmoid_derivative",),
    hints=(
        "The slope can be written in terms of the sigmoid's own value.",
        "Compute the probability once with your `sigmoid`, then apply equation (2.7) to it.",
    ),
    mistakes=(
        Mistake(
            "score_for_probability",
            "Your result has the score where the formula wants the probability. Apply the sigmoid "
            "first.",
            lambda z: z * (1 - z),
        ),
        Mistake(
            "one_minus_inside",
            "Your second factor is the sigmoid of `1 - z`. It should be one minus the sigmoid.",
            lambda z: sigmoid(z) * sigmoid(1 - z),
        ),
        Mistake(
            "negative_slope",
            "The sigmoid always rises, so its slope is positive. The chain rule brings two minus "
            "signs, and they cancel.",
            lambda z: sigmoid(z) * (sigmoid(z) - 1),
        ),
        Mistake(
            "overflow",
            "Your formula is right on paper, but gives `nan` far from zero, most likely from "
            "infinity divided by infinity. Equation (2.7) avoids that, if the sigmoid in it is "
            "safe.",
            lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2,
        ),
        Mistake(
            "missing_brackets",
            "Every slope is zero. Python multiplies before it subtracts, so `q * 1 - q` would do "
            "that: check the brackets round the second factor.",
            lambda z: sigmoid(z) * 1 - sigmoid(z),
        ),
    ),
    alternatives=(
        lambda z: sigmoid(z) - sigmoid(z) ** 2,
        lambda z: 0.25 / np.cosh(z / 2) ** 2,
    ),
)


def three_predictions(X: Array, weights: Array, intercept: float, threshold: float) -> tuple:
    z = intercept + X @ weights
    return z, sigmoid(z), (sigmoid(z) >= threshold).astype(int)


def models(rng: np.random.Generator) -> Cases:
    X = np.array([[0.3, 0.7], [0.2, 0.1], [0.9, 0.8]])
    yield X, np.array([0.92, 1.11]), -0.81, 0.5
    yield X, np.array([0.92, 1.11]), -0.81, 0.7
    yield np.array([[1.0], [2.0], [3.0]]), np.array([1.0]), -2.0, 0.5
    for n_rows, n_inputs in [(1, 3), (30, 4), (40, 2), (50, 1)]:
        X = rng.normal(size=(n_rows, n_inputs))
        yield X, rng.normal(size=n_inputs), rng.normal(), rng.uniform(0.1, 0.9)


def predictions_row_by_row(X: Array, weights: Array, intercept: float, threshold: float) -> list:
    z = [intercept + sum(row * weights) for row in X]
    q = [1 / (1 + math.exp(-score)) for score in z]
    return [z, q, [estimate >= threshold for estimate in q]]


THREE_PREDICTIONS = Exercise(
    "three_predictions(X, weights, intercept, threshold)",
    section="Three kinds of prediction",
    reference=three_predictions,
    cases=models,
    points=2,
    hints=(
        "Each prediction is made from the one before: the logit, then the probability, then the "
        "decision.",
        "`X @ weights` gives one weighted sum a row. Comparing an array with a number gives an "
        "array of `True` and `False`, which count as 1 and 0.",
    ),
    mistakes=(
        Mistake(
            "no_intercept",
            "Every logit is off by the same amount: the intercept is missing.",
            lambda X, w, b, t: three_predictions(X, w, 0, t),
        ),
        Mistake(
            "threshold_on_logit",
            "Your decisions are those from comparing the logit with the threshold. The threshold "
            "is a probability, so compare the estimate with it.",
            lambda X, w, b, t: (b + X @ w, sigmoid(b + X @ w), b + X @ w >= t),
        ),
        Mistake(
            "fixed_threshold",
            "Your decision always cuts at 0.5. Use the `threshold` that is passed in.",
            lambda X, w, b, t: three_predictions(X, w, b, 0.5),
        ),
        Mistake(
            "strict_comparison",
            "An estimate exactly at the threshold goes to the positive class, and yours does not.",
            lambda X, w, b, t: (b + X @ w, sigmoid(b + X @ w), sigmoid(b + X @ w) > t),
        ),
        Mistake(
            "elementwise_product",
            "Each input is multiplied by its weight, but the products in a row are not added up. "
            "`*` only multiplies; the matrix product `@` does both.",
            lambda X, w, b, t: (b + X * w, sigmoid(b + X * w), sigmoid(b + X * w) >= t),
        ),
        Mistake(
            "sorted_ranking",
            "You sorted the logits. Leave them in the order of the rows, so that each stays with "
            "its own case.",
            lambda X, w, b, t: (np.sort(b + X @ w), *three_predictions(X, w, b, t)[1:]),
        ),
    ),
    alternatives=(
        predictions_row_by_row,
        lambda X, w, b, t: (b + X @ w, sigmoid(b + X @ w), b + X @ w >= activations.logit(t)),
    ),
)


def lines(rng: np.random.Generator) -> Cases:
    yield np.array([0.5, 0.9]), 2.0, -6.0
    yield 0.25, -0.5, 1.0
    for size in (1, 4, 6):
        yield rng.uniform(0.01, 0.99, size), rng.choice([-1, 1]) * rng.uniform(0.2, 3), rng.normal()


INPUT_FOR_PROBABILITY = Exercise(
    "input_for_probability(q, weight, intercept)",
    section="Back to the penguins",
    reference=lambda q, weight, intercept: (activations.logit(q) - intercept) / weight,
    cases=lines,
    points=2,
    hints=(
        "The model goes from the input to a logit, and from the logit to a probability. Undo the "
        "two steps in reverse order.",
        "Which logit gives the probability `q`? Set `intercept + weight * x` equal to it, and "
        "solve for `x` on paper.",
    ),
    mistakes=(
        Mistake(
            "no_logit",
            "You solved for the point where the line itself equals `q`. The line is a logit, so "
            "turn `q` into a logit first.",
            lambda q, w, b: (q - b) / w,
        ),
        Mistake(
            "sigmoid_for_logit",
            "Your result uses the sigmoid of `q`, which is a probability already. Undoing the "
            "sigmoid takes its inverse.",
            lambda q, w, b: (sigmoid(q) - b) / w,
        ),
        Mistake(
            "intercept_added",
            "The intercept changes sign when it crosses to the other side of the equation.",
            lambda q, w, b: (activations.logit(q) + b) / w,
        ),
        Mistake(
            "divided_first",
            "In your result the intercept is not divided by the weight. The model adds the "
            "intercept last, so it is the first thing to undo.",
            lambda q, w, b: activations.logit(q) / w - b,
        ),
        Mistake(
            "missing_brackets",
            "In your result only the intercept is divided by the weight. Python divides before it "
            "subtracts, so check that the whole numerator is in brackets.",
            lambda q, w, b: activations.logit(q) - b / w,
        ),
        Mistake(
            "log_for_logit",
            "Your result uses the logarithm of `q`. The line gives the logarithm of its odds.",
            lambda q, w, b: (np.log(q) - b) / w,
        ),
        Mistake(
            "logit_negated",
            "At these inputs the probability is `1 - q`, not `q`. Turning the odds upside down, or "
            "losing a minus sign, gives the logit of the other class.",
            lambda q, w, b: (-activations.logit(q) - b) / w,
        ),
    ),
    alternatives=(
        lambda q, w, b: -(b + np.log(1 / q - 1)) / w,
        lambda q, w, b: np.log(q / (1 - q) * np.exp(-b)) / w,
    ),
)

EXERCISES = (ODDS, LOGIT, SIGMOID, SIGMOID_DERIVATIVE, THREE_PREDICTIONS, INPUT_FOR_PROBABILITY)
