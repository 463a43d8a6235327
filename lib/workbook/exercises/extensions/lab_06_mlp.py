"""Lab 6's extension: a flat vector cut into layers, and a network that takes raw inputs."""

from itertools import pairwise

import numpy as np

from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake


def unpack_layers(theta: Array, sizes: list[int]) -> tuple:
    """Return (weights, biases), two lists with an array for each layer."""
    weights, biases = [], []
    start = 0
    for n_inputs, n_units in zip(sizes, sizes[1:]):
        middle = start + n_inputs * n_units
        weights.append(theta[start:middle].reshape(n_inputs, n_units))
        biases.append(theta[middle : middle + n_units])
        start += n_inputs * n_units
    return weights, biases


def cut_up(theta: Array, sizes: list[int], order: str = "C", bias_first: bool = False) -> tuple:
    weights, biases = [], []
    for n_inputs, n_units in pairwise(sizes):
        layer, theta = np.split(theta, [(n_inputs + 1) * n_units])
        layer = np.roll(layer, -n_units) if bias_first else layer
        matrix = layer[:-n_units]
        weights.append(
            matrix.reshape(n_inputs, n_units) if order == "C" else matrix.reshape(n_units, -1).T
        )
        biases.append(layer[-n_units:])
    return weights, biases


def cut_at(theta: Array, sizes: list[int], starts: Array) -> tuple:
    """Read each layer from its own place in the vector."""
    theta = np.append(theta, np.zeros(sum(sizes)))
    layers = [cut_up(theta[start:], list(pair)) for start, pair in zip(starts, pairwise(sizes))]
    return [weights[0] for weights, _ in layers], [biases[0] for _, biases in layers]


def lengths(sizes: list[int]) -> Array:
    return np.array([0] + [(n_inputs + 1) * n_units for n_inputs, n_units in pairwise(sizes)])


def vectors(rng: np.random.Generator) -> Cases:
    yield np.arange(7.0), [1, 2, 1]
    yield np.arange(9.0), [2, 3]
    for sizes in ([2, 3, 1], [3, 2, 4, 2], [2, 5, 3, 3, 1]):
        yield rng.normal(size=lengths(sizes).sum()), sizes


UNPACK_LAYERS = Exercise(
    "unpack_layers(theta, sizes)",
    section="Wider and deeper",
    reference=cut_up,
    cases=vectors,
    buggy=unpack_layers,
    ruled_out=("mlcore.nn.mlp",),
    hints=(
        "Run it on `np.arange(7.0)` with sizes `[1, 2, 1]`. Every number should appear once. "
        "Which appear twice?",
        "The first layer comes out right. Where should the second begin, and where does it?",
    ),
    mistakes=(
        Mistake(
            "one_bias_skipped",
            "In your result, each later layer begins only one place after the weights of the layer "
            "before, as if that layer had a single bias. It has one for each of its units.",
            lambda theta, sizes: cut_at(
                theta, sizes, np.cumsum([0] + [a * b + 1 for a, b in pairwise(sizes)])
            ),
        ),
        Mistake(
            "earlier_layers_forgotten",
            "Two layers come out right, but the third begins too early. Its place depends on all "
            "the layers before it, not only the last.",
            lambda theta, sizes: cut_at(theta, sizes, lengths(sizes)),
        ),
        Mistake(
            "never_moves_on",
            "Every layer is read from the start of `theta`. Each begins where the last one ended.",
            lambda theta, sizes: cut_at(theta, sizes, 0 * lengths(sizes)),
        ),
        Mistake(
            "filled_by_column",
            "Each matrix has the right numbers, but filled column by column. Fill it row by row.",
            lambda theta, sizes: cut_up(theta, sizes, order="F"),
        ),
        Mistake(
            "biases_first",
            "Each layer's first numbers have become its biases. The weights come first.",
            lambda theta, sizes: cut_up(theta, sizes, bias_first=True),
        ),
    ),
    alternatives=(
        lambda theta, sizes: cut_at(theta, sizes, np.cumsum(lengths(sizes))),
        lambda theta, sizes: [[part.tolist() for part in kind] for kind in cut_up(theta, sizes)],
    ),
)


def absorb_scaling(weights: Array, bias: Array, mean: Array, sd: Array) -> tuple:
    return weights / sd[:, None], bias - (mean / sd) @ weights


def layers_and_scales(rng: np.random.Generator) -> Cases:
    yield np.array([[4.0, -2.0]]), np.array([1.0, 0.0]), np.array([10.0]), np.array([2.0])
    for d, m in [(2, 2), (3, 3), (2, 3), (4, 1), (3, 5)]:
        yield rng.normal(size=(d, m)), rng.normal(size=m), rng.normal(0, 5, d), rng.uniform(2, 9, d)


def by_two_forward_passes(weights: Array, bias: Array, mean: Array, sd: Array) -> tuple:
    at_zero = -mean / sd @ weights + bias
    return (np.eye(len(mean)) - mean) / sd @ weights + bias - at_zero, at_zero


ABSORB_SCALING = Exercise(
    "absorb_scaling(weights, bias, mean, sd)",
    section="A regression on regressions",
    reference=absorb_scaling,
    cases=layers_and_scales,
    points=2,
    ruled_out=("sklearn.preprocessing.StandardScaler",),
    hints=(
        "Start with one input and one unit. Multiply out b + w (x - mean) / sd, and collect the "
        "part that has x in it and the part that does not.",
        "Row j of the matrix belongs to input j, so it meets `sd[j]`. Each input also leaves a "
        "constant in every unit's score, and those constants add up.",
    ),
    mistakes=(
        Mistake(
            "bias_unchanged",
            "The weights are right, but the biases are the old ones. Subtracting the means "
            "changes every score by a constant.",
            lambda W, b, mean, sd: (W / sd[:, None], b),
        ),
        Mistake(
            "shift_by_old_weights",
            "The weights are right, but the biases have moved by the means times the old weights. "
            "The means should be divided by `sd` too.",
            lambda W, b, mean, sd: (W / sd[:, None], b - mean @ W),
        ),
        Mistake(
            "shift_added",
            "The biases have moved by the right amount in the wrong direction. Standardising "
            "subtracts the mean.",
            lambda W, b, mean, sd: (W / sd[:, None], b + (mean / sd) @ W),
        ),
        Mistake(
            "opposite_conversion",
            "This converts the other way, from a layer for raw inputs to one for standardised "
            "inputs.",
            lambda W, b, mean, sd: (W * sd[:, None], b + mean @ W),
        ),
        Mistake(
            "columns_scaled",
            "Each column has been divided by a standard deviation. An input's weights lie along a "
            "row, so `sd` must stand as a column.",
            lambda W, b, mean, sd: (W / sd, b - (mean / sd) @ W),
        ),
        Mistake(
            "last_input_only",
            "The weights are right, but the biases allow for the mean of the last input only. "
            "Every input leaves a constant in each unit's score, and those constants add up.",
            lambda W, b, mean, sd: (W / sd[:, None], b - mean[-1] / sd[-1] * W[-1]),
        ),
    ),
    alternatives=(
        by_two_forward_passes,
        lambda W, b, mean, sd: [np.diag(1 / sd) @ W, b - (W.T * mean / sd).sum(axis=1)],
    ),
)

EXERCISES = (UNPACK_LAYERS, ABSORB_SCALING)
