"""Lab 10: layers with a forward and a backward pass, and the loop that joins them."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from mlcore import nn
from mlcore.activations import log_softmax, sigmoid, softmax
from mlcore.arrays import Array
from workbook.checking.exercise import Answer, Cases, Exercise, Mistake

Rule = Callable[..., Any]


def layer_class(forward: Rule, backward: Rule, **gradients: Rule) -> type:
    """A layer made of `forward(z, *parameters)` and rules `(z, delta, *parameters)`.

    Each keyword names a parameter, in the constructor's order, and gives the rule for its gradient.
    """

    class Made:
        def __init__(self, *parameters: Array) -> None:
            self.parameters = parameters

        def forward(self, z: Array) -> Array:
            self.z = z
            return forward(z, *self.parameters)

        def backward(self, delta: Array) -> Array:
            for name, rule in gradients.items():
                setattr(self, f"{name}_gradient", rule(self.z, delta, *self.parameters))
            return backward(self.z, delta, *self.parameters)

    return Made


def both_passes(layer: Any, z: Array, delta: Array, *learnt: str) -> dict[str, Any]:
    """What a layer returns and stores on its second batch, so that leftovers of the first show."""
    before = {name: deepcopy(getattr(layer, name, 0)) for name in learnt}
    layer.forward(z + 1)
    layer.backward(delta + 1)
    if not all(np.array_equal(old, getattr(layer, name, 0)) for name, old in before.items()):
        raise ValueError("the layer changed its own parameters")
    results = {"forward(z)": deepcopy(layer.forward(z)), "backward(delta)": layer.backward(delta)}
    return results | {f"{name}_gradient": getattr(layer, f"{name}_gradient") for name in learnt}


def plain_layer(answer: Answer, z: Array, delta: Array) -> dict[str, Any]:
    return both_passes(answer(), z, delta)


def batches(rng: np.random.Generator) -> Cases:
    yield np.array([[0.0, 1.0, -2.0], [0.5, 0.0, 1.0]]), np.array([[1.0, 2, 3], [0, -1, 0]])
    yield np.array([[1000.0, -1000.0, 0.5], [1.0, 2.0, 3.0]]), np.array([[1.0, 2, 3], [-1, 0, 2]])
    for shape in [(1, 4), (5, 3), (4, 7), (6, 2), (3, 5), (7, 4)]:
        yield rng.normal(0, 2, shape), rng.normal(size=shape)


TANH_LAYER = Exercise(
    "TanhLayer()",
    section="An activation",
    reference=nn.Tanh,
    cases=batches,
    probe=plain_layer,
    ruled_out=("mlcore.nn.Tanh", "mlcore.nn.Activation"),
    hints=(
        "`backward` is given only `delta`. Whatever else it needs, `forward` must leave on `self`.",
        "Equation (10.11) multiplies each delta by the slope at the same place. The slope of tanh "
        "is one minus the square of its output, so the output is a handy thing to remember.",
    ),
    mistakes=(
        Mistake(
            "slope_alone",
            "`backward` returns the slope of tanh and ignores `delta`. The chain rule multiplies "
            "the two.",
            layer_class(np.tanh, lambda z, delta: 1 - np.tanh(z) ** 2),
        ),
        Mistake(
            "input_for_output",
            "You squared the layer's input. The slope is one minus the square of its output.",
            layer_class(np.tanh, lambda z, delta: delta * (1 - z**2)),
        ),
        Mistake(
            "tanh_twice",
            "Your slope is what comes of applying tanh twice. If you remember the output, it "
            "needs only squaring.",
            layer_class(np.tanh, lambda z, delta: delta * (1 - np.tanh(np.tanh(z)) ** 2)),
        ),
        Mistake(
            "slope_at_delta",
            "You took the slope at `delta`. It belongs at the input that `forward` saw.",
            layer_class(np.tanh, lambda z, delta: 1 - np.tanh(delta) ** 2),
        ),
        Mistake(
            "missing_brackets",
            "In your result `delta` multiplies only the 1, and not the whole slope. Brackets may "
            "be missing.",
            layer_class(np.tanh, lambda z, delta: delta * 1 - np.tanh(z) ** 2),
        ),
        Mistake(
            "changes_delta",
            "`backward` changes `delta` in place, which spoils the array that the next layer "
            "handed over. Return a new array.",
            layer_class(np.tanh, lambda z, delta: np.multiply(delta, np.cosh(z) ** -2, out=delta)),
        ),
        Mistake(
            "delta_times_slope_at_delta",
            "You multiply `delta` by the slope at `delta`. Take the slope at the input that "
            "`forward` saw, which `forward` must remember.",
            layer_class(np.tanh, lambda z, delta: delta * (1 - np.tanh(delta) ** 2)),
        ),
        Mistake(
            "square_missing",
            "Your slope is one minus the output. The output should be squared.",
            layer_class(np.tanh, lambda z, delta: delta * (1 - np.tanh(z))),
        ),
        Mistake(
            "square_outside",
            "You squared the whole of one minus the output. Square only the output.",
            layer_class(np.tanh, lambda z, delta: delta * (1 - np.tanh(z)) ** 2),
        ),
        Mistake(
            "sigmoid_slope",
            "Output times one minus output is the sigmoid's slope. The slope of tanh is different.",
            layer_class(np.tanh, lambda z, delta: delta * np.tanh(z) * (1 - np.tanh(z))),
        ),
    ),
    alternatives=(
        layer_class(np.tanh, lambda z, delta: delta / np.cosh(z) ** 2),
        layer_class(
            lambda z: 2 * sigmoid(2 * z) - 1,
            lambda z, delta: 4 * delta * sigmoid(2 * z) * sigmoid(-2 * z),
        ),
    ),
)


def dense_layer(
    answer: Answer, weights: Array, bias: Array, z: Array, delta: Array
) -> dict[str, Any]:
    return both_passes(answer(weights, bias), z, delta, "weights", "bias")


def dense_batches(rng: np.random.Generator) -> Cases:
    z = np.array([[1.0, 2.0], [0.0, 1.0], [-1.0, 3.0]])
    yield np.array([[2.0], [-1.0]]), np.array([0.5]), z, np.array([[1.0], [2.0], [4.0]])
    for n_rows, n_inputs, n_units in [(2, 3, 4), (1, 3, 2), (5, 4, 3), (6, 2, 5), (4, 7, 2)]:
        shapes = [(n_inputs, n_units), (n_units,), (n_rows, n_inputs), (n_rows, n_units)]
        yield tuple(rng.normal(size=shape) for shape in shapes)


def dense(**changed: Rule) -> type:
    """A dense layer, with some of its rules replaced."""
    rules: dict[str, Rule] = {
        "forward": lambda z, w, b: z @ w + b,
        "backward": lambda z, delta, w, b: delta @ w.T,
        "weights": lambda z, delta, w, b: z.T @ delta,
        "bias": lambda z, delta, w, b: delta.sum(axis=0),
    }
    return layer_class(**(rules | changed))


class Accumulating:
    """A dense layer that adds each batch's gradients to those before."""

    def __init__(self, weights: Array, bias: Array) -> None:
        self.weights, self.weights_gradient = weights, np.zeros_like(weights)
        self.bias, self.bias_gradient = bias, np.zeros_like(bias)

    def forward(self, z: Array) -> Array:
        self.z = z
        return z @ self.weights + self.bias

    def backward(self, delta: Array) -> Array:
        self.weights_gradient += self.z.T @ delta
        self.bias_gradient += delta.sum(axis=0)
        return delta @ self.weights.T


class AccumulatingWeights(Accumulating):
    def backward(self, delta: Array) -> Array:
        self.bias_gradient = np.zeros_like(self.bias)
        return super().backward(delta)


class Descending(Accumulating):
    def backward(self, delta: Array) -> Array:
        self.weights = self.weights - 0.1 * self.z.T @ delta
        return super().backward(delta)


DENSE_LAYER = Exercise(
    "DenseLayer(weights, bias)",
    section="A dense layer",
    reference=nn.Dense,
    cases=dense_batches,
    probe=dense_layer,
    points=2,
    ruled_out=("mlcore.nn.Dense",),
    hints=(
        "Write down the shapes first. Each of the three derivatives has the shape of the thing "
        "that it is a derivative for.",
        "See equation (10.10). The weights' gradient combines the remembered input with `delta`, "
        "the returned delta combines `delta` with the weights, and each product needs one "
        "transpose. The bias collects the deltas of all the rows.",
    ),
    mistakes=(
        Mistake(
            "weights_not_transposed",
            "Going back, the weights must lead from the units to the inputs, so they need "
            "transposing.",
            dense(backward=lambda z, delta, w, b: delta @ w),
        ),
        Mistake(
            "input_not_transposed",
            "The weights' gradient is a sum over the rows, so the input needs transposing before "
            "it meets `delta`.",
            dense(weights=lambda z, delta, w, b: z @ delta),
        ),
        Mistake(
            "gradient_transposed",
            "`weights_gradient` is on its side. Like `weights`, it should have a row for each "
            "input.",
            dense(weights=lambda z, delta, w, b: delta.T @ z),
        ),
        Mistake(
            "bias_over_units",
            "You added the deltas across the units. Each unit has its own bias, shared by the "
            "rows, so add over the rows.",
            dense(bias=lambda z, delta, w, b: delta.sum(axis=1)),
        ),
        Mistake(
            "mean_taken_twice",
            "You averaged over the rows. The cost's 1/N is in `delta` already, so add them up.",
            dense(
                weights=lambda z, delta, w, b: z.T @ delta / len(z),
                bias=lambda z, delta, w, b: delta.mean(axis=0),
            ),
        ),
        Mistake(
            "not_passed_through",
            "`backward` returns `delta` as it came. Pass it back through the weights, so that "
            "there is one delta for each input.",
            dense(backward=lambda z, delta, w, b: delta),
        ),
        Mistake(
            "bias_averaged",
            "`bias_gradient` is a mean over the rows. The 1/N is in `delta` already, so add.",
            dense(bias=lambda z, delta, w, b: delta.mean(axis=0)),
        ),
        Mistake(
            "weights_averaged",
            "You divided `weights_gradient` by the number of rows. The 1/N is in `delta` already.",
            dense(weights=lambda z, delta, w, b: z.T @ delta / len(z)),
        ),
        Mistake(
            "last_row_only",
            "`weights_gradient` holds only the last row's contribution. It should be the total "
            "over all the rows.",
            dense(weights=lambda z, delta, w, b: np.outer(z[-1], delta[-1])),
        ),
        Mistake(
            "bias_left_out",
            "`forward` leaves out the bias.",
            dense(forward=lambda z, w, b: z @ w),
        ),
        Mistake(
            "gradients_accumulate",
            "Your gradients still include those of the batch before, which the check ran first. "
            "Start them afresh in every `backward`.",
            Accumulating,
        ),
        Mistake(
            "takes_a_step",
            "`backward` changes the parameters. It should only store their gradients: moving them "
            "is the optimiser's job.",
            Descending,
        ),
        Mistake(
            "weights_accumulate",
            "`weights_gradient` still includes that of the batch before, which the check ran "
            "first. Start it afresh in every `backward`.",
            AccumulatingWeights,
        ),
    ),
    alternatives=(
        dense(
            backward=lambda z, delta, w, b: np.einsum("iu,ju->ij", delta, w),
            weights=lambda z, delta, w, b: np.einsum("ij,iu->ju", z, delta),
        ),
        dense(
            weights=lambda z, delta, w, b: sum(map(np.outer, z, delta)),
            bias=lambda z, delta, w, b: sum(delta),
        ),
    ),
)


def row_sums(values: Array) -> Array:
    return values.sum(axis=1, keepdims=True)


def through_log_softmax(z: Array, delta: Array) -> Array:
    return delta - softmax(z) * row_sums(delta)


def through_jacobians(z: Array, delta: Array) -> Array:
    return np.array([row @ (np.eye(len(q)) - q) for row, q in zip(delta, softmax(z))])


LOG_SOFTMAX_LAYER = Exercise(
    "LogSoftmaxLayer()",
    section="The log-softmax",
    reference=nn.LogSoftmax,
    cases=batches,
    probe=plain_layer,
    points=2,
    ruled_out=("mlcore.nn.LogSoftmax",),
    hints=(
        "Each score affects every output in its row, so each returned delta depends on the whole "
        "row of `delta`.",
        "Equation (10.8) needs the probabilities, which are the exponentials of the output, and "
        "one total of `delta` for each row. `keepdims=True` keeps those totals as a column.",
    ),
    mistakes=(
        Mistake(
            "logs_for_probabilities",
            "You multiplied by the log-probabilities. The rule needs the probabilities.",
            layer_class(log_softmax, lambda z, delta: delta - log_softmax(z) * row_sums(delta)),
        ),
        Mistake(
            "diagonal_only",
            "You treated the layer as acting element by element. Raising one score also lowers "
            "the other outputs of its row, so their deltas count too.",
            layer_class(log_softmax, lambda z, delta: delta * (1 - softmax(z))),
        ),
        Mistake(
            "total_of_all_rows",
            "You added up the deltas of the whole batch. Each row needs its own total.",
            layer_class(log_softmax, lambda z, delta: delta - softmax(z) * delta.sum()),
        ),
        Mistake(
            "flat_totals",
            "The rows' totals are lined up with the classes, as happens when they form a flat "
            "array. They need to be a column.",
            layer_class(log_softmax, lambda z, delta: delta - softmax(z) * delta.sum(axis=1)),
        ),
        Mistake(
            "assumes_one_row_nll",
            "This is right only when a row of `delta` adds up to -1. The layer must work for any "
            "`delta`, so compute the total.",
            layer_class(log_softmax, lambda z, delta: delta + softmax(z)),
        ),
        Mistake(
            "log_of_softmax",
            "`forward` fails on very large scores, as it would by taking the logarithm of a "
            "probability that has been rounded to 0. `log_softmax` works from the scores, and "
            "avoids that.",
            layer_class(lambda z: np.log(softmax(z)), through_log_softmax),
        ),
        Mistake(
            "total_left_out",
            "You subtract the probabilities as they are. First multiply them by their row's total "
            "of `delta`.",
            layer_class(log_softmax, lambda z, delta: delta - softmax(z)),
        ),
        Mistake(
            "totals_of_columns",
            "You added `delta` down the columns, which mixes the examples. Add along each row.",
            layer_class(log_softmax, lambda z, delta: delta - softmax(z) * delta.sum(axis=0)),
        ),
        Mistake(
            "jacobian_transposed",
            "The probabilities are inside your sum, as happens when the Jacobian is transposed. "
            "In (10.8) the sum holds only deltas, and each score's own probability multiplies it.",
            layer_class(log_softmax, lambda z, delta: delta - row_sums(softmax(z) * delta)),
        ),
        Mistake(
            "rule_of_softmax",
            "This is the backward rule of the softmax. The layer returns its logarithm, whose "
            "rule is (10.8).",
            layer_class(log_softmax, lambda z, d: softmax(z) * (d - row_sums(softmax(z) * d))),
        ),
        Mistake(
            "assumes_mean_nll",
            "This is right only for the deltas of the mean negative log-likelihood, whose rows "
            "add up to -1/N. Compute each row's total from `delta`.",
            layer_class(log_softmax, lambda z, delta: delta + softmax(z) / len(z)),
        ),
    ),
    alternatives=(
        layer_class(log_softmax, through_jacobians),
        layer_class(lambda z: z - np.logaddexp.reduce(z, axis=1)[:, None], through_log_softmax),
    ),
)


def nll(y: Array, log_q: Array) -> tuple[float, Array]:
    y, log_q = np.asarray(y), np.asarray(log_q, dtype=float)
    return nn.NEGATIVE_LOG_LIKELIHOOD.value(y, log_q), nn.NEGATIVE_LOG_LIKELIHOOD.delta(y, log_q)


def predictions(rng: np.random.Generator) -> Cases:
    yield np.array([0, 1]), np.log([[0.8, 0.1, 0.1], [0.25, 0.5, 0.25]])
    yield np.array([2]), np.array([[0.0, -2000.0, -1000.0]])
    for n_rows, n_classes in [(5, 3), (4, 10), (7, 2), (9, 4)]:
        scores = rng.normal(0, 2, (n_rows, n_classes))
        yield rng.integers(n_classes, size=n_rows), log_softmax(scores)


def nll_by_one_hot(y: Array, log_q: Array) -> tuple[float, Array]:
    delta = -np.eye(log_q.shape[1])[y] / len(y)
    return np.sum(delta * log_q), delta


def nll_row_by_row(y: Array, log_q: Array) -> list:
    delta = [[-int(c == label) / len(y) for c in range(log_q.shape[1])] for label in y]
    return [-sum(row[label] for row, label in zip(log_q, y)) / len(y), delta]


NLL = Exercise(
    "nll(y, log_q)",
    section="The negative log-likelihood",
    reference=nll,
    cases=predictions,
    ruled_out=(
        "mlcore.losses.negative_log_likelihood",
        "mlcore.losses.negative_log_likelihood_gradient",
        "mlcore.losses.multiclass_cross_entropy",
    ),
    hints=(
        "Only one entry of each row enters the cost. What is the cost's slope in that entry, and "
        "in the others?",
        "Indexing with two arrays, the row numbers and the labels, picks one entry from each "
        "row. The same index can assign into an array of zeros. See equation (10.7).",
    ),
    mistakes=(
        Mistake(
            "delta_of_sum",
            "The cost is a mean, so its derivative carries the same factor of 1/N.",
            lambda y, log_q: (nll(y, log_q)[0], nll(y, log_q)[1] * len(y)),
        ),
        Mistake(
            "sum_for_mean",
            "You added the losses up. The cost is their mean.",
            lambda y, log_q: tuple(part * len(y) for part in nll(y, log_q)),
        ),
        Mistake(
            "positive_delta",
            "Raising the true class's log-probability lowers the cost, so its delta is negative.",
            lambda y, log_q: (nll(y, log_q)[0], -nll(y, log_q)[1]),
        ),
        Mistake(
            "negative_cost",
            "This is the mean log-likelihood. The cost is its negative.",
            lambda y, log_q: (-nll(y, log_q)[0], nll(y, log_q)[1]),
        ),
        Mistake(
            "delta_of_scores",
            "This is the derivative with respect to the scores, one layer further back. Stop at "
            "`log_q`: the log-softmax layer does the rest.",
            lambda y, log_q: (nll(y, log_q)[0], np.exp(log_q) / len(y) + nll(y, log_q)[1]),
        ),
        Mistake(
            "whole_columns",
            "Your result uses the whole column of every label, as indexing with `:` and `y` "
            "would. Each row needs only its own label's entry.",
            lambda y, log_q: (-log_q[:, y].mean(), nll(y, log_q)[1]),
        ),
        Mistake(
            "cost_is_a_sum",
            "Your derivative is right, but your cost is the sum of the losses. Take their mean.",
            lambda y, log_q: (nll(y, log_q)[0] * len(y), nll(y, log_q)[1]),
        ),
        Mistake(
            "mean_of_all_entries",
            "Your cost is divided by the number of entries, N times K. There is one loss for each "
            "row, so divide by N.",
            lambda y, log_q: (nll(y, log_q)[0] / log_q.shape[1], nll(y, log_q)[1]),
        ),
        Mistake(
            "derivative_in_q",
            "This is the derivative with respect to the probabilities. The layer is given their "
            "logarithms, and the cost is linear in those.",
            lambda y, log_q: (nll(y, log_q)[0], nll(y, log_q)[1] / np.exp(log_q)),
        ),
        Mistake(
            "delta_first",
            "The two results are the wrong way round. Return the cost first.",
            lambda y, log_q: nll(y, log_q)[::-1],
        ),
    ),
    alternatives=(nll_by_one_hot, nll_row_by_row),
)


def networks_of_any_depth(answer: Answer, X: Array, y: Array, weights: list[Array]) -> Any:
    layers: list[nn.Layer] = []
    for matrix in weights:
        layers += [nn.Dense(matrix), nn.Tanh()]
    layers[-1] = nn.LogSoftmax()
    before = list(layers)
    result = answer(layers, X, y)
    if layers != before:
        raise ValueError("your code changed the list `layers`; `reversed` leaves a list as it was")
    return result


def networks(rng: np.random.Generator) -> Cases:
    yield np.array([[1.0, 2.0]]), np.array([1]), [np.array([[0.5, -1.0, 0.0], [0.25, 0.5, 1.0]])]
    for n_rows, sizes in [(4, (3, 2)), (5, (2, 4, 3)), (6, (3, 5, 4, 2)), (2, (4, 6, 3))]:
        weights = [rng.normal(size=shape) for shape in zip(sizes, sizes[1:])]
        yield rng.normal(size=(n_rows, sizes[0])), rng.integers(sizes[-1], size=n_rows), weights


def backpropagate(layers: list, X: Array, y: Array) -> tuple[float, Array]:
    network = nn.Sequential(layers)
    cost, delta = nll(y, network.forward(X))
    return cost, network.backward(delta)


def going_back(route: Callable[[list], list], start: Rule = lambda delta: delta) -> Answer:
    """Backpropagation that visits `route(layers)` on its way back, beginning with `start`."""

    def answer(layers: list, X: Array, y: Array) -> tuple[float, Array]:
        cost, delta = nll(y, nn.Sequential(layers).forward(X))
        delta = start(delta)
        for layer in route(layers):
            delta = layer.backward(delta)
        return cost, delta

    return answer


def results_discarded(layers: list, X: Array, y: Array) -> tuple[float, Array]:
    cost, delta = nll(y, nn.Sequential(layers).forward(X))
    for layer in reversed(layers):
        layer.backward(delta)
    return cost, delta


def by_recursion(layers: list, z: Array, y: Array) -> tuple[float, Array]:
    if not layers:
        return nll(y, z)
    cost, delta = by_recursion(layers[1:], layers[0].forward(z), y)
    return cost, layers[0].backward(delta)


BACKPROPAGATE = Exercise(
    "backpropagate(layers, X, y)",
    section="Three rules",
    reference=backpropagate,
    cases=networks,
    probe=networks_of_any_depth,
    points=2,
    ruled_out=("mlcore.nn.Sequential",),
    hints=(
        "There are three stages: out through the layers, the cost, and back through the layers.",
        "Use two loops with your `nll` between them. In each loop, what one layer returns is what "
        "the next is given. `reversed` walks a list from its end.",
    ),
    mistakes=(
        Mistake(
            "same_order",
            "Your backward pass starts at the first layer. It must start at the last.",
            going_back(list),
        ),
        Mistake(
            "first_layer_missed",
            "The backward pass stops one layer short, so the first layer gets no gradient.",
            going_back(lambda layers: layers[:0:-1]),
        ),
        Mistake(
            "last_layer_missed",
            "The backward pass skips the log-softmax. The delta from `nll` has still to go "
            "through it.",
            going_back(lambda layers: layers[-2::-1]),
        ),
        Mistake(
            "delta_not_updated",
            "You return the delta that `nll` gave, though the layers did go backward. Perhaps "
            "what each `backward` returns is not kept for the layer before.",
            results_discarded,
        ),
        Mistake(
            "starts_from_ones",
            "You started the layers from a delta of ones. The 1 belongs to the cost itself, and "
            "`nll` has turned it into the delta that the last layer needs.",
            going_back(lambda layers: layers[::-1], np.ones_like),
        ),
        Mistake(
            "no_backward_pass",
            "The delta that you return is the one for the log-probabilities. It has still to go "
            "back through the layers, to reach `X`.",
            going_back(lambda layers: []),
        ),
        Mistake(
            "mean_taken_twice",
            "Your delta is N times too small. `nll` has divided by N already.",
            going_back(lambda layers: layers[::-1], lambda delta: delta / len(delta)),
        ),
    ),
    alternatives=(by_recursion, going_back(lambda layers: layers[::-1])),
)


def swish_layer(answer: Answer, beta: Array, z: Array, delta: Array) -> dict[str, Any]:
    return both_passes(answer(beta), z, delta, "beta")


def swish_batches(rng: np.random.Generator) -> Cases:
    yield np.array([2.0]), np.array([[1.0], [-0.5]]), np.array([[1.0], [3.0]])
    yield np.array([0.0, 1.0]), np.array([[2.0, 0.0]]), np.array([[1.0, 3.0]])
    for shape in [(5, 3), (4, 7), (6, 2), (2, 3)]:
        yield rng.normal(size=shape[1]), rng.normal(0, 2, shape), rng.normal(size=shape)


def slope(z: Array, beta: Array) -> Array:
    return sigmoid(beta * z) * sigmoid(-beta * z)


def swish(**changed: Rule) -> type:
    """A swish layer, with some of its rules replaced."""
    rules: dict[str, Rule] = {
        "forward": lambda z, beta: z * sigmoid(beta * z),
        "backward": lambda z, delta, beta: delta * (sigmoid(beta * z) + beta * z * slope(z, beta)),
        "beta": lambda z, delta, beta: (delta * z**2 * slope(z, beta)).sum(axis=0),
    }
    return layer_class(**(rules | changed))


def beta_gradient_in_steps(z: Array, delta: Array, beta: Array) -> Array:
    slope_in_beta = z**2 * slope(z, beta)
    return np.sum(delta * slope_in_beta, axis=0)


SWISH = Exercise(
    "Swish(beta)",
    section="A new kind of layer",
    reference=swish(),
    cases=swish_batches,
    probe=swish_layer,
    points=3,
    hints=(
        "Differentiate one output on paper twice: with respect to its `z`, and with respect to "
        "its `beta`. One of the two needs the product rule.",
        "The sigmoid's slope is equation (2.7), and the chain rule brings out whichever of `z` "
        "and `beta` you are holding fixed. Multiply each derivative by `delta`. A unit's `beta` "
        "serves every row, so its gradient is a sum over the rows.",
    ),
    mistakes=(
        Mistake(
            "gate_held_fixed",
            "You treated the sigmoid as a constant. It depends on `z` too, so the product rule "
            "gives a second term.",
            swish(backward=lambda z, delta, beta: delta * sigmoid(beta * z)),
        ),
        Mistake(
            "inner_beta_missing",
            "The returned delta would be right if `beta` were 1. Differentiating the sigmoid's "
            "argument brings out a factor.",
            swish(backward=lambda z, delta, beta: delta * (sigmoid(beta * z) + z * slope(z, beta))),
        ),
        Mistake(
            "inner_z_missing",
            "`beta_gradient` lacks a factor of `z`. One stands in front of the sigmoid, and the "
            "chain rule brings out another.",
            swish(beta=lambda z, delta, beta: (delta * z * slope(z, beta)).sum(axis=0)),
        ),
        Mistake(
            "gradient_without_delta",
            "`beta_gradient` is the slope of the layer's output. For the slope of the cost, "
            "multiply by `delta` before adding up.",
            swish(beta=lambda z, delta, beta: (z**2 * slope(z, beta)).sum(axis=0)),
        ),
        Mistake(
            "rows_not_added",
            "`beta_gradient` still has a row for each example. Add them up, to get the shape of "
            "`beta`.",
            swish(beta=lambda z, delta, beta: delta * z**2 * slope(z, beta)),
        ),
        Mistake(
            "mean_taken_twice",
            "`beta_gradient` is a mean over the rows. The 1/N is in `delta` already, so add.",
            swish(beta=lambda z, delta, beta: (delta * z**2 * slope(z, beta)).mean(axis=0)),
        ),
        Mistake(
            "first_term_missing",
            "The returned delta has only one of the product rule's two terms. The `z` in front of "
            "the sigmoid has a slope too.",
            swish(backward=lambda z, delta, beta: delta * beta * z * slope(z, beta)),
        ),
        Mistake(
            "slope_alone",
            "`backward` returns the swish's slope. The chain rule multiplies it by `delta`.",
            swish(backward=lambda z, delta, beta: sigmoid(beta * z) + beta * z * slope(z, beta)),
        ),
        Mistake(
            "missing_brackets",
            "`delta` multiplies only the first term of the slope. It must multiply both.",
            swish(backward=lambda z, d, beta: d * sigmoid(beta * z) + beta * z * slope(z, beta)),
        ),
    ),
    alternatives=(
        swish(
            forward=lambda z, beta: z / (1 + np.exp(-beta * z)),
            backward=lambda z, d, beta: d * sigmoid(beta * z) * (1 + beta * z * sigmoid(-beta * z)),
        ),
        swish(
            beta=lambda z, d, beta: np.einsum("iu,iu->u", d, (z / 2 / np.cosh(beta * z / 2)) ** 2)
        ),
        swish(beta=beta_gradient_in_steps),
    ),
)

EXERCISES = (TANH_LAYER, DENSE_LAYER, LOG_SOFTMAX_LAYER, NLL, BACKPROPAGATE, SWISH)
