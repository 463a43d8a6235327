"""Lab 6: the perceptron, exclusive or, the forward pass, and curves built from ReLUs."""

from collections.abc import Callable
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from mlcore.activations import relu, sigmoid, tanh
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


def perceptron(X: Array, weights: Array, bias: float) -> Array:
    return (X @ weights + bias >= 0).astype(int)


def units(rng: np.random.Generator) -> Cases:
    yield CORNERS, np.array([1.0, 1.0]), -1.5
    yield CORNERS, np.array([2.0, -1.0]), -1.0
    yield np.array([[0.25], [-0.25], [2.0]]), np.array([1.0]), 0.0
    for n_rows, n_inputs in [(1, 3), (30, 4), (40, 2)]:
        yield rng.normal(size=(n_rows, n_inputs)), rng.normal(size=n_inputs), rng.normal()
    yield np.array([[-1e-6], [1e-6]]), np.array([1.0]), 0.0


PERCEPTRON = Exercise(
    "perceptron(X, weights, bias)",
    section="The perceptron",
    reference=perceptron,
    cases=units,
    hints=(
        "Find each row's score first. The output depends only on its sign.",
        "`X @ weights` gives one weighted sum a row. A comparison turns an array of scores into "
        "an array of `True` and `False`.",
    ),
    mistakes=(
        Mistake(
            "strict_comparison",
            "A score of exactly zero gives 1 in this book, and yours gives 0.",
            lambda X, w, b: X @ w + b > 0,
        ),
        Mistake(
            "bias_as_threshold",
            "Your decisions are those of the opposite bias, as when the weighted sum is compared "
            "with the bias. Add the bias, and compare the total with zero.",
            lambda X, w, b: X @ w >= b,
        ),
        Mistake(
            "signs",
            "Your results are the signs of the scores. The two classes are coded 0 and 1.",
            lambda X, w, b: np.sign(X @ w + b),
        ),
        Mistake(
            "cut_at_half",
            "Your decision changes at a score of 0.5, which is the threshold for a probability. A "
            "score is cut at zero.",
            lambda X, w, b: X @ w + b >= 0.5,
        ),
        Mistake(
            "elementwise_product",
            "You have a decision for every input of every row, as `X * weights` would give. A "
            "row's products must be added up first.",
            lambda X, w, b: X * w + b >= 0,
        ),
    ),
    alternatives=(
        lambda X, w, b: np.heaviside(X @ w + b, 1),
        lambda X, w, b: [1 if sum(row * w) >= -b else 0 for row in X],
    ),
)


def perceptron_pass(
    X: Array,
    y: Array,
    weights: Array,
    bias: float,
    error: Callable[[Any, Any], Any] = lambda target, z: target - int(z >= 0),
    bias_step: int = 1,
) -> tuple:
    for row, target in zip(X, y):
        step = error(target, row @ weights + bias)
        weights, bias = weights + step * row, bias + bias_step * step
    return weights, bias


def labelled_rows(rng: np.random.Generator) -> Cases:
    yield np.array([[1.0, 2.0]]), np.array([0]), np.array([1.0, 1.0]), 0.0
    yield CORNERS, np.array([0, 0, 0, 1]), np.zeros(2), 0.0
    yield CORNERS, np.array([0, 1, 1, 1]), np.ones(2), -0.5
    for n_rows, n_inputs in [(9, 3), (20, 4), (15, 1)]:
        X = rng.normal(size=(n_rows, n_inputs))
        yield X, rng.integers(2, size=n_rows), rng.normal(size=n_inputs), rng.normal()


def all_rows_at_once(X: Array, y: Array, weights: Array, bias: float) -> tuple:
    errors = y - perceptron(X, weights, bias)
    return weights + errors @ X, bias + errors.sum()


def bias_judged_afresh(X: Array, y: Array, weights: Array, bias: float) -> tuple:
    for row, target in zip(X, y):
        weights = weights + (target - perceptron(row, weights, bias)) * row
        bias = bias + target - perceptron(row, weights, bias)
    return weights, bias


def pass_on_the_design(X: Array, y: Array, weights: Array, bias: float) -> list:
    theta = np.append(bias, weights)
    for row, sign in zip(np.column_stack([np.ones(len(X)), X]), 2 * y - 1):
        if (row @ theta >= 0) != (sign > 0):
            theta += sign * row
    return [theta[1:], theta[0]]


PERCEPTRON_PASS = Exercise(
    "perceptron_pass(X, y, weights, bias)",
    section="The perceptron",
    reference=perceptron_pass,
    cases=labelled_rows,
    points=2,
    hints=(
        "This one needs a loop: each row meets the weights that the row before left behind.",
        "For each row, find the output, subtract it from the target, and apply equation (6.2). "
        "Turn `True` or `False` into a number with `int` before you subtract it.",
    ),
    mistakes=(
        Mistake(
            "wrong_direction",
            "Your corrections push the score further the wrong way. The error is the target "
            "minus the output.",
            lambda X, y, w, b: perceptron_pass(X, y, w, b, lambda t, z: int(z >= 0) - t),
        ),
        Mistake(
            "bias_unchanged",
            "The bias never moves. It is the weight of an input that is always 1.",
            lambda X, y, w, b: perceptron_pass(X, y, w, b, bias_step=0),
        ),
        Mistake(
            "all_rows_at_once",
            "This is the result of judging every row with the starting weights. Each row should "
            "meet the weights that the row before left.",
            all_rows_at_once,
        ),
        Mistake(
            "score_for_output",
            "Your corrections are the target minus the score. The rule uses the output, 0 or 1.",
            lambda X, y, w, b: perceptron_pass(X, y, w, b, lambda t, z: t - z),
        ),
        Mistake(
            "strict_comparison",
            "A score of exactly zero should give the output 1, as in exercise 1.",
            lambda X, y, w, b: perceptron_pass(X, y, w, b, lambda t, z: t - int(z > 0)),
        ),
        Mistake(
            "error_found_twice",
            "The bias has met a different error from the weights, as when the output is worked "
            "out again after they change. Find the error once for each row, and use it for both.",
            bias_judged_afresh,
        ),
        Mistake(
            "first_row_only",
            "Only the first row has had any effect. Is your `return` inside the loop?",
            lambda X, y, w, b: perceptron_pass(X[:1], y[:1], w, b),
        ),
        Mistake(
            "class_zero_never_corrected",
            "A wrong output on a row of class 0 changes nothing, as happens when the rule for "
            "labels of -1 and 1 is used with labels of 0 and 1. Such a row should lower the "
            "score, just as a missed row of class 1 raises it.",
            lambda X, y, w, b: perceptron_pass(X, y, w, b, lambda t, z: t * int(z < 0)),
        ),
    ),
    alternatives=(
        pass_on_the_design,
        lambda X, y, w, b: perceptron_pass(X, y, w, b, lambda t, z: t - np.heaviside(z, 1)),
    ),
)


def xor_weights(low: float, high: float) -> tuple:
    cuts = np.array([1.5 * low + 0.5 * high, 0.5 * low + 1.5 * high])
    return np.ones((2, 2)), -cuts, np.array([1.0, -1.0]), -0.5


def levels(rng: np.random.Generator) -> Cases:
    yield from [(0.0, 1.0), (-1.0, 1.0), (2.0, 5.0), (-7.0, -6.0), (0.25, 0.5)]
    for low in rng.integers(-20, 20, 3):
        yield float(low), float(low + rng.integers(1, 10))


def truth_table(network: Any, low: float, high: float) -> list[int]:
    W, b, v, c = (np.array(part, dtype=float) for part in network)
    on_the_line = -1e-12  # a score that is zero on paper may be rounded to just below it
    hidden = (low + (high - low) * CORNERS) @ W + b >= on_the_line
    return (hidden @ v + c >= on_the_line).astype(int).tolist()


def verify_xor(network: Any, low: float, high: float) -> str | None:
    shapes = [np.shape(part) for part in network]
    if shapes != [(2, 2), (2,), (2,), ()]:
        return f"The four parts must have shapes (2, 2), (2,), (2,) and (). Yours have {shapes}."
    if (outputs := truth_table(network, low, high)) != [0, 1, 1, 0]:
        return (
            f"At (low, low), (low, high), (high, low) and (high, high) your network gives "
            f"{outputs}, where exclusive or gives [0, 1, 1, 0]."
        )
    return None


def transposed_xor(low: float, high: float) -> tuple:
    _, b, _, _ = xor_weights(low, high)
    return [[1, 1], [-1, -1]], b * [1, -1], [1, 1], -1.5


def works_with_biases_negated(network: Any, low: float, high: float) -> bool:
    W, b, v, b0 = network
    return not verify_xor([W, np.negative(b), v, b0], low, high)


def works_with_output_lowered(network: Any, low: float, high: float) -> bool:
    return not verify_xor([*network[:3], network[3] - 1e-9], low, high)


def hidden_layer_confuses(network: Any, low: float, high: float) -> bool:
    """Whether an equal and an unequal pair of inputs look the same to the output unit."""
    first, second = (truth_table([*network[:2], v, -0.5], low, high) for v in np.eye(2))
    seen = list(zip(first, second))
    return not {seen[0], seen[3]}.isdisjoint(seen[1:3])


XOR_WEIGHTS = Exercise(
    "xor_weights(low, high)",
    section="Exclusive or needs a hidden layer",
    reference=xor_weights,
    cases=levels,
    verify=verify_xor,
    points=2,
    hints=(
        "The sum of the two inputs can take only three values. Write them down.",
        "Let one hidden unit switch on between the first two of those values, and the other "
        "between the last two. The output unit sees only zeros and ones, whatever the inputs are.",
    ),
    mistakes=(
        Mistake(
            "zero_and_one_only",
            "These weights work for inputs of 0 and 1, but not for this `low` and `high`. Work "
            "out where each hidden unit switches on, and look for a fixed number that suits only "
            "some inputs, or some gaps between them.",
            lambda low, high: xor_weights(0, 1),
            lambda net, low, high: truth_table(net, 0, 1) == [0, 1, 1, 0],
        ),
        Mistake(
            "inclusive_or",
            "Your network also gives 1 when both inputs are high. One hidden unit must detect "
            "that case, and be able to switch the output off.",
            lambda low, high: (*xor_weights(low, high)[:2], [1, 1], -0.5),
            lambda net, low, high: truth_table(net, low, high) == [0, 1, 1, 1],
        ),
        Mistake(
            "opposite",
            "Your network gives 1 when the inputs are equal, which is the opposite of the task.",
            lambda low, high: (*xor_weights(low, high)[:2], [-1, 1], 0.5),
            lambda net, low, high: truth_table(net, low, high) == [1, 0, 0, 1],
        ),
        Mistake(
            "transposed",
            "Your network would work with `W` transposed. It needs a column for each hidden unit.",
            transposed_xor,
            lambda net, low, high: not verify_xor([np.transpose(net[0]), *net[1:]], low, high),
        ),
        Mistake(
            "cuts_for_biases",
            "Your network would work with the signs of `b` reversed. Does `b` hold the points at "
            "which the hidden units should switch on? A bias is added to the sum, so it needs the "
            "opposite sign.",
            lambda low, high: (np.ones((2, 2)), -xor_weights(low, high)[1], [1, -1], -0.5),
            works_with_biases_negated,
        ),
        Mistake(
            "zero_score_at_output",
            "Your output unit has a score of exactly zero where it should be off, and the step "
            "is 1 at zero. Lower `b0` a little.",
            lambda low, high: (*xor_weights(low, high)[:3], 0),
            works_with_output_lowered,
        ),
        Mistake(
            "cuts_misplaced",
            "Your hidden units give the same outputs for a pair of equal inputs as for a pair "
            "that differ, so no output unit can tell them apart. Work out `X @ W + b` for this "
            "`low` and `high`, and see where each unit switches on.",
            lambda low, high: (np.ones((2, 2)), -2 * low - np.array([0.5, 1.5]), [1, -1], -0.5),
            hidden_layer_confuses,
        ),
    ),
    alternatives=(
        lambda low, high: ([[1, -1], [-1, 1]], [low - high, low - high], [1, 1], -1),
        lambda low, high: (
            np.ones((2, 2)) / (high - low),
            -2 * low / (high - low) - np.array([1, 2]),
            [1, -2],
            -1,
        ),
    ),
)


def mlp_forward(X: Array, weights: list, biases: list, g: Callable = tanh) -> Array:
    for W, b in zip(weights[:-1], biases):
        X = g(X @ W + b)
    return X @ weights[-1] + biases[-1]


def networks(rng: np.random.Generator) -> Cases:
    weights = [np.array([[1.0, -1.0]]), np.array([[2.0], [1.0]])]
    yield np.array([[0.0], [1.0], [2.0]]), weights, [np.array([0.0, 1.0]), np.array([3.0])]
    for n_rows, sizes in [(4, [2, 3, 1]), (1, [3, 2]), (6, [2, 4, 3, 5]), (7, [3, 5, 2, 4, 1])]:
        weights = [rng.normal(size=shape) for shape in pairwise(sizes)]
        yield rng.normal(size=(n_rows, sizes[0])), weights, [rng.normal(size=n) for n in sizes[1:]]


def forward_by_recursion(X: Array, weights: list, biases: list) -> Array:
    z = np.einsum("ij,jk->ik", X, weights[0]) + biases[0]
    return forward_by_recursion(np.tanh(z), weights[1:], biases[1:]) if weights[1:] else z


def bias_outside(X: Array, weights: list, biases: list) -> Array:
    hidden = reduce(lambda h, layer: tanh(h @ layer[0]) + layer[1], zip(weights[:-1], biases), X)
    return hidden @ weights[-1] + biases[-1]


MLP_FORWARD = Exercise(
    "mlp_forward(X, weights, biases)",
    section="Wider and deeper",
    reference=mlp_forward,
    cases=networks,
    points=2,
    ruled_out=("mlcore.nn.Dense",),
    hints=(
        "Each layer's output is the next layer's input, so one variable can carry it along.",
        "Loop over all the layers but the last, applying equation (6.7). The cases are rows, so "
        "nothing needs transposing. Then treat the last layer on its own, without the tanh.",
    ),
    mistakes=(
        Mistake(
            "tanh_on_output",
            "Your outputs are squeezed between −1 and 1. The last layer should have no activation.",
            lambda X, weights, biases: tanh(mlp_forward(X, weights, biases)),
        ),
        Mistake(
            "no_activation",
            "No tanh reaches the next layer, so your network is one linear regression.",
            lambda X, weights, biases: mlp_forward(X, weights, biases, lambda z: z),
        ),
        Mistake(
            "bias_outside",
            "This is the result of adding each hidden bias after the tanh. It is part of the "
            "score, inside.",
            bias_outside,
        ),
        Mistake(
            "no_output_bias",
            "The output layer has a bias too, and you left it out.",
            lambda X, weights, biases: mlp_forward(X, weights, biases) - biases[-1],
        ),
        Mistake(
            "sigmoid_on_output",
            "Your results are the sigmoids of the outputs. Return them as they leave the last "
            "layer.",
            lambda X, weights, biases: sigmoid(mlp_forward(X, weights, biases)),
        ),
        Mistake(
            "one_hidden_layer",
            "This is right only when there is exactly one hidden layer. The lists may have any "
            "length from 1 up.",
            lambda X, weights, biases: tanh(X @ weights[0] + biases[0]) @ weights[1] + biases[1],
        ),
    ),
    alternatives=(
        forward_by_recursion,
        lambda X, weights, biases: [mlp_forward(row, weights, biases) for row in X],
    ),
)


def count_parameters(sizes: list[int]) -> int:
    return sum((n_inputs + 1) * n_units for n_inputs, n_units in pairwise(sizes))


def architectures(rng: np.random.Generator) -> Cases:
    yield from [([2, 3, 1],), ([4, 1],), ([3, 5, 4, 2],)]
    for n_sizes in (3, 4, 6):
        yield (rng.choice(np.arange(2, 60), n_sizes, replace=False).tolist(),)


def count_layer_by_layer(sizes: list[int]) -> int:
    count = 0
    for n_inputs, n_units in pairwise(sizes):
        count += n_inputs * n_units
        count += n_units
    return count


COUNT_PARAMETERS = Exercise(
    "count_parameters(sizes)",
    section="Wider and deeper",
    reference=count_parameters,
    cases=architectures,
    ruled_out=("mlcore.nn.mlp",),
    hints=(
        "Every unit is a regression on the layer before it. How many parameters is that?",
        "Take the sizes in neighbouring pairs, count each layer's weights and biases, and add.",
    ),
    mistakes=(
        Mistake(
            "no_biases",
            "This is the number of weights alone. Every unit also has a bias.",
            lambda sizes: count_parameters(sizes) - sum(sizes[1:]),
        ),
        Mistake(
            "one_bias_a_layer",
            "This count has one bias for each layer. Each unit in the layer has its own.",
            lambda sizes: sum(a * b + 1 for a, b in pairwise(sizes)),
        ),
        Mistake(
            "biases_on_wrong_side",
            "This count has a bias for each of a layer's inputs. Biases belong to its units.",
            lambda sizes: count_parameters(sizes[::-1]),
        ),
        Mistake(
            "biases_for_inputs",
            "The first size counts inputs, which are data and have no biases.",
            lambda sizes: count_parameters(sizes) + sizes[0],
        ),
        Mistake(
            "no_output_layer",
            "Your count stops one layer early: the output units have parameters too.",
            lambda sizes: count_parameters(sizes[:-1]),
        ),
        Mistake(
            "one_hidden_layer",
            "Your count is right only for exactly one hidden layer. `sizes` may list none, or "
            "several.",
            lambda sizes: count_parameters([sizes[0], sizes[1], sizes[-1]]),
        ),
    ),
    alternatives=(
        lambda sizes: np.dot(sizes[:-1], sizes[1:]) + np.sum(sizes[1:]),
        lambda sizes: sum(sizes[i] * (sizes[i - 1] + 1.0) for i in range(1, len(sizes))),
        count_layer_by_layer,
    ),
)


def bump_weights(left: float, peak: float, right: float) -> Array:
    rise, fall = 1 / (peak - left), 1 / (right - peak)
    return np.array([rise, -rise - fall, fall])


def bumps(rng: np.random.Generator) -> Cases:
    yield from [(0.0, 1.0, 3.0), (-1.0, 0.0, 1.0), (2.0, 2.5, 3.0)]
    for _ in range(4):
        yield tuple((rng.normal() + np.cumsum(rng.uniform(0.2, 3, 3))).tolist())


BUMP_WEIGHTS = Exercise(
    "bump_weights(left, peak, right)",
    section="Any curve from bumps",
    reference=bump_weights,
    cases=bumps,
    points=2,
    hints=(
        "Sketch the bump, and write its slope on each of its four straight pieces.",
        "A ReLU adds nothing before its kink, and adds its weight to the slope ever after. So "
        "each weight is the slope after its kink minus the slope before.",
    ),
    mistakes=(
        Mistake(
            "symmetric",
            "Your bump falls as fast as it rises. Its two sides may differ in width.",
            lambda left, peak, right: np.array([1, -2, 1]) / (peak - left),
        ),
        Mistake(
            "slopes_for_changes",
            "These are the slopes of the pieces. Earlier ReLUs never switch off, so each weight "
            "must be a change of slope.",
            lambda left, peak, right: np.cumsum(bump_weights(left, peak, right)),
        ),
        Mistake(
            "rise_not_cancelled",
            "After the peak your first ReLU is still rising. The second must cancel that rise as "
            "well as supply the fall.",
            lambda left, peak, right: [1 / (peak - left), -1 / (right - peak), 1 / (right - peak)],
        ),
        Mistake(
            "widths_ignored",
            "These weights suit only a bump whose sides are each 1 wide. A slope is a rise "
            "divided by a run.",
            lambda left, peak, right: [1, -2, 1],
        ),
        Mistake(
            "height_not_one",
            "Your bump has the right shape, but it climbs with slope 1, so its height is "
            "`peak - left`. The height must be 1.",
            lambda left, peak, right: bump_weights(left, peak, right) * (peak - left),
        ),
        Mistake(
            "fall_is_positive",
            "The second side of your bump has a positive slope. It should go down.",
            lambda left, peak, right: np.diff([0, 1 / (peak - left), 1 / (right - peak), 0]),
        ),
    ),
    alternatives=(
        lambda a, b, c: np.diff([0, 1 / (b - a), -1 / (c - b), 0]),
        lambda a, b, c: np.linalg.solve(relu(np.c_[[b, c, c + 1]] - [a, b, c]), [1, 0, 0]),
    ),
)


def slopes(knots: Array, heights: Array) -> Array:
    return np.diff(heights) / np.diff(knots)


def join_the_dots(knots: Array, heights: Array) -> tuple:
    return np.diff(slopes(knots, heights), prepend=0), heights[0]


def dots(rng: np.random.Generator) -> Cases:
    yield np.array([0.0, 1.0, 3.0]), np.array([5.0, 7.0, 6.0])
    yield np.array([1.0, 3.0]), np.array([2.0, -4.0])
    yield np.array([-2, 0, 3, 4]), np.array([1, 2, 0, 5])
    for size in (4, 6, 11):
        yield rng.normal() + np.cumsum(rng.uniform(0.2, 2, size)), rng.normal(0, 3, size)


def last_weight_subtracted(knots: Array, heights: Array) -> tuple:
    return list(accumulate(slopes(knots, heights), lambda last, slope: slope - last)), heights[0]


JOIN_THE_DOTS = Exercise(
    "join_the_dots(knots, heights)",
    section="Any curve from bumps",
    reference=join_the_dots,
    cases=dots,
    points=3,
    hints=(
        "At the first knot every ReLU gives zero, which settles the bias. The rest is exercise 6 "
        "with more pieces.",
        "Find the slope of each piece; `np.diff` subtracts neighbours. Each weight is the change "
        "of slope at its knot, and the slope before the first knot is zero.",
    ),
    mistakes=(
        Mistake(
            "slopes_for_changes",
            "These are the slopes of the pieces. The ReLUs to the left of a knot are still on, so "
            "its own unit supplies only the change of slope.",
            lambda knots, heights: (slopes(knots, heights), heights[0]),
        ),
        Mistake(
            "even_spacing",
            "These weights would be right if every gap between knots were 1. A slope is a rise "
            "divided by its run.",
            lambda knots, heights: join_the_dots(np.arange(len(knots)), heights),
        ),
        Mistake(
            "first_unit_missing",
            "You are one weight short. The slope also changes at the first knot, from zero.",
            lambda knots, heights: (np.diff(slopes(knots, heights)), heights[0]),
        ),
        Mistake(
            "no_bias",
            "Your curve has the right shape but starts from zero. The bias sets its height at "
            "the first knot.",
            lambda knots, heights: (join_the_dots(knots, heights)[0], 0),
        ),
        Mistake(
            "last_weight_subtracted",
            "Each of your weights is a slope minus the previous weight. All the earlier units are "
            "still on, so the slope so far is the sum of all their weights.",
            last_weight_subtracted,
        ),
        Mistake(
            "intercept_for_bias",
            "Your bias is where the first piece, extended, would cross x = 0. The first ReLU "
            "already measures from the first knot, where every unit gives zero.",
            lambda x, y: (join_the_dots(x, y)[0], y[0] - slopes(x, y)[0] * x[0]),
        ),
    ),
    alternatives=(
        lambda x, y: (np.linalg.solve(relu(x[1:, None] - x[:-1]), y[1:] - y[0]), y[0]),
        lambda x, y: [slopes(x, y) - np.append(0, slopes(x, y)[:-1]), float(y[0])],
    ),
)

EXERCISES = (
    PERCEPTRON,
    PERCEPTRON_PASS,
    XOR_WEIGHTS,
    MLP_FORWARD,
    COUNT_PARAMETERS,
    BUMP_WEIGHTS,
    JOIN_THE_DOTS,
)
