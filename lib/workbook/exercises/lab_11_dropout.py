"""Lab 11: dropout and its backward pass, max-norm, the stopping rule, and averages over masks."""

from collections.abc import Callable
from copy import deepcopy
from itertools import product
from typing import Any

import numpy as np

from mlcore import nn
from mlcore.activations import sigmoid
from mlcore.arrays import Array
from workbook.checking.exercise import Answer, Cases, Exercise, Mistake
from workbook.checking.plain import as_numbers

# By Chernoff's bound, chance alone fails one test of a share with probability below 2 exp(-20).
# A check makes about twenty of them, so it raises a false alarm less than once in ten million.
MOST_SURPRISE = 20
FEWEST_FOR_STATISTICS = 1000
CALLS = ("first call", "second call", "first call, from the same seed")
# Independent draws drop the same number of twelve elements in 15 calls about once in 500 million.
COUNTED_SHAPE, COUNTED_RATE, COUNTED_CALLS = (3, 4), 0.25, 15
COUNTS = f"zeros in each of {COUNTED_CALLS} more calls"


def implausible(events: Array, p: float) -> bool:
    """Is the share of these independent events too far from their probability `p` to be chance?"""
    share = events.mean()
    divergence = sum(a * np.log(a / b) for a, b in [(share, p), (1 - share, 1 - p)] if a)
    return bool(events.size * divergence > MOST_SURPRISE)


def several_calls(answer: Answer, x: Array, drop_rate: float, rng: np.random.Generator) -> Any:
    original, twin = x.copy(), deepcopy(rng)
    results = [
        deepcopy(answer(values, drop_rate, generator))
        for values, generator in [(x, rng), (original.copy(), rng), (original, twin)]
    ]
    if results[0] is None:
        return None
    value = dict(zip(CALLS, results))
    if (x.shape, drop_rate) == (COUNTED_SHAPE, COUNTED_RATE):
        more = [answer(x.copy(), drop_rate, rng) for _ in range(COUNTED_CALLS)]
        value[COUNTS] = [x.size - np.count_nonzero(result) for result in more]
    return value


def dropout_fault(value: dict, x: Array, drop_rate: float) -> tuple[str, str] | None:
    """The name and description of the first thing wrong with the calls, however they drew."""
    results = [as_numbers(value[call]) for call in CALLS]
    first, second, repeat = (np.empty(0) if result is None else result for result in results)
    if not first.shape == second.shape == repeat.shape == x.shape:
        return "shape", f"Return one array of numbers, in the shape of `x`, which is {x.shape}."

    def survivors_are(values: Array) -> bool:
        both = np.array([first, second])
        return bool(np.all((both == 0) | np.isclose(both, values, rtol=1e-6, atol=0)))

    if not survivors_are(x / (1 - drop_rate)):
        slips = {
            "not_rescaled": x,
            "scaled_down": x * (1 - drop_rate),
            "scaled_by_one_plus_rate": x * (1 + drop_rate),
            "cut_to_integers": np.trunc(x / (1 - drop_rate)),
            "returns_the_mask": np.ones(x.shape) / (1 - drop_rate),
        }
        slips |= {"divided_by_drop_rate": x / drop_rate} if drop_rate else {}
        name = next((name for name, values in slips.items() if survivors_are(values)), "values")
        return name, f"Each element should be 0, or {1 / (1 - drop_rate):.4g} times what it was."
    if not np.array_equal(first, repeat):
        return "ignores_rng", "Two generators with the same seed gave different results."
    if drop_rate == 0:
        return None if np.allclose(first, x) else ("share", "At a rate of 0, nothing is dropped.")
    if COUNTS in value and len(set(value[COUNTS])) == 1:
        return "fixed_number", "Every call drops the same number of elements."
    if x.size < FEWEST_FOR_STATISTICS:
        return None
    return mask_fault(first == 0, second == 0, drop_rate)


def mask_fault(dropped: Array, next_dropped: Array, drop_rate: float) -> tuple[str, str] | None:
    """Test two large masks, whose sides have even lengths, for their rate and independence."""
    if dropped.all() or not dropped.any():
        return "one_draw", "All the elements met the same fate."
    if any(np.all(dropped == dropped.take([0], axis)) for axis in range(dropped.ndim)):
        return "shared_mask", "Whole rows or columns are dropped together."
    if np.array_equal(dropped, next_dropped):
        return "same_every_call", "Two calls in a row dropped the same elements."
    both = np.array([dropped, next_dropped])
    if implausible(both, drop_rate):
        name = "share" if implausible(both, 1 - drop_rate) else "keeps_drop_rate"
        return name, f"You dropped {both.mean():.1%} of the elements, at a rate of {drop_rate:.1%}."
    for axis in range(both.ndim):
        neighbours = both.swapaxes(0, axis)
        if implausible(neighbours[::2] & neighbours[1::2], drop_rate**2):
            return "dependent", "The drops are not independent. Make a new draw for each element."
    return None


def verify_dropout(value: dict, x: Array, drop_rate: float, rng: np.random.Generator) -> str | None:
    fault = dropout_fault(value, x, drop_rate)
    return fault[1] if fault else None


def dropout_mistake(name: str, message: str, code: Answer) -> Mistake:
    def recognise(value: dict, x: Array, drop_rate: float, rng: np.random.Generator) -> bool:
        fault = dropout_fault(value, x, drop_rate)
        return fault is not None and fault[0] == name

    return Mistake(name, message, code, recognise)


def activity(rng: np.random.Generator) -> Cases:
    def without_zeros(*shape: int) -> Array:
        return rng.uniform(0.5, 3, shape) * rng.choice([-1, 1], shape)

    for x, drop_rate in [
        (np.array([[4.0, 8.0, -4.0], [2.0, 0.0, 12.0]]), 0.4),
        (np.array([1, 2, 3, 4, 5, 6, 7]), 0.3),
        (without_zeros(60, 50), 0.2),
        (without_zeros(40, 54), 0.75),
        (without_zeros(2000), 0.5),
        (without_zeros(10, 12, 16), round(rng.uniform(0.1, 0.4), 2)),
        (without_zeros(*COUNTED_SHAPE), COUNTED_RATE),
        (without_zeros(2, 5), 0.0),
    ]:
        yield x, drop_rate, np.random.default_rng(rng.integers(2**32))


def dropout_by_loop(x: Array, rate: float, rng: np.random.Generator) -> Array:
    values = [0 if rng.random() < rate else value / (1 - rate) for value in x.flat]
    return np.reshape(values, x.shape)


def dropping(count: Callable[[int, float, np.random.Generator], int]) -> Answer:
    """Dropout that settles how many to drop, by `count(size, rate, rng)`, and then which."""

    def answer(x: Array, rate: float, rng: np.random.Generator) -> Array:
        kept = rng.permutation(x.size) >= count(x.size, rate, rng)
        return x * kept.reshape(x.shape) / (1 - rate)

    return answer


def scaled_by_this_mask(x: Array, rate: float, rng: np.random.Generator) -> Array:
    kept = rng.random(x.shape) >= rate
    return x * kept / kept.mean()


DROPOUT = Exercise(
    "dropout(x, drop_rate, rng)",
    section="Inverted dropout",
    reference=nn.dropout,
    cases=activity,
    probe=several_calls,
    verify=verify_dropout,
    ruled_out=("mlcore.nn.dropout", "mlcore.nn.dropout_mask", "mlcore.nn.Dropout"),
    hints=(
        "There are two jobs: choose which elements survive, and then make up for those that "
        "did not.",
        "A uniform number between 0 and 1 falls below `drop_rate` with probability `drop_rate`, "
        "and `rng.random` takes a shape. Equation (11.2) gives the scale.",
    ),
    mistakes=(
        dropout_mistake(
            "not_rescaled",
            "The survivors keep their old values, so the mean falls. Scale them up to restore it.",
            lambda x, rate, rng: x * (rng.random(x.shape) >= rate),
        ),
        dropout_mistake(
            "scaled_down",
            "The survivors come out multiplied by the share that is kept. They must grow, so "
            "divide by it.",
            lambda x, rate, rng: x * (rng.random(x.shape) >= rate) * (1 - rate),
        ),
        dropout_mistake(
            "divided_by_drop_rate",
            "The survivors come out divided by the share that is dropped. Divide by the share "
            "that is kept.",
            lambda x, rate, rng: x * (rng.random(x.shape) >= rate) / rate,
        ),
        dropout_mistake(
            "keeps_drop_rate",
            "You keep each element with probability `drop_rate`. That is its chance of being "
            "dropped.",
            lambda x, rate, rng: x * (rng.random(x.shape) < rate) / (1 - rate),
        ),
        dropout_mistake(
            "shared_mask",
            "Many elements are always dropped together, as if one draw served them all. Each "
            "element of `x` needs its own.",
            lambda x, rate, rng: x * (rng.random(x.shape[-1]) >= rate) / (1 - rate),
        ),
        dropout_mistake(
            "ignores_rng",
            "The same seed gave two different results, so a run could not be repeated. Some of "
            "the chance comes from outside `rng`, perhaps from `np.random`.",
            lambda x, rate, rng: nn.dropout(x, rate, np.random.default_rng()),
        ),
        dropout_mistake(
            "same_every_call",
            "Every call drops the same elements. The usual cause is a generator seeded inside the "
            "function. Draw from `rng`, which moves on by itself.",
            lambda x, rate, rng: nn.dropout(x, rate, np.random.default_rng(0)),
        ),
        dropout_mistake(
            "fixed_number",
            "Every call drops the same number of elements, so the drops are not independent. Give "
            "each element its own draw, and let the number vary.",
            dropping(lambda size, rate, rng: round(size * rate)),
        ),
        dropout_mistake(
            "one_draw",
            "In one call, all the elements met the same fate. Each needs a random number of its "
            "own, so ask `rng` for an array in the shape of `x`.",
            lambda x, rate, rng: x * (rng.random() >= rate) / (1 - rate),
        ),
        dropout_mistake(
            "scaled_by_one_plus_rate",
            "You multiplied the survivors by 1 plus the rate, which falls short. Losing half, for "
            "example, is made good by doubling.",
            lambda x, rate, rng: x * (rng.random(x.shape) >= rate) * (1 + rate),
        ),
        dropout_mistake(
            "cut_to_integers",
            "The survivors have lost their fractions. A likely cause is a copy of an integer "
            "array, or `zeros_like` of one, which can hold only integers.",
            lambda x, rate, rng: (x * (rng.random(x.shape) >= rate) / (1 - rate)).astype(x.dtype),
        ),
        dropout_mistake(
            "returns_the_mask",
            "This is the scaled mask. Apply it to `x`.",
            lambda x, rate, rng: (rng.random(x.shape) >= rate) / (1 - rate),
        ),
        Mistake(
            "normal_draws",
            "The share dropped is what comparing the rate with normal numbers would give. It is a "
            "uniform number, between 0 and 1, that falls below `drop_rate` with that probability.",
            lambda x, rate, rng: x * (rng.normal(size=x.shape) >= rate) / (1 - rate),
        ),
        Mistake(
            "scaled_by_this_mask",
            "You divided by the share that this mask happened to keep. Divide by the probability "
            "of being kept, which is the same in every call.",
            scaled_by_this_mask,
        ),
    ),
    alternatives=(
        lambda x, rate, rng: x * rng.binomial(1, 1 - rate, x.shape) / (1 - rate),
        lambda x, rate, rng: np.where(rng.uniform(size=x.shape) < 1 - rate, x / (1 - rate), 0),
        lambda x, rate, rng: x * rng.choice([0, 1 / (1 - rate)], x.shape, p=[rate, 1 - rate]),
        lambda x, rate, rng: x * (rng.random(x.shape, np.float32) >= rate) / np.float32(1 - rate),
        dropout_by_loop,
        dropping(lambda size, rate, rng: rng.binomial(size, rate)),
    ),
)


def masked_deltas(rng: np.random.Generator) -> Cases:
    yield np.array([[4.0, 8.0, -2.0]]), np.array([[True, False, True]]), 0.2
    yield np.array([[4.0, -2.0]]), np.array([[True, True]]), 0.0
    for shape in [(3, 5), (6, 4), (7, 2)]:
        rate = rng.uniform(0.1, 0.45)
        yield rng.normal(size=shape), rng.random(shape) >= rate, rate


DROPOUT_BACKWARD = Exercise(
    "dropout_backward(delta, kept, drop_rate)",
    section="Inverted dropout",
    reference=lambda delta, kept, rate: delta * kept / (1 - rate),
    cases=masked_deltas,
    hints=(
        "Once the mask is drawn, the layer multiplies each element by a constant.",
        "What is the slope of an output in its input if the element was dropped? And if it was "
        "kept? Multiply each delta by that slope.",
    ),
    mistakes=(
        Mistake(
            "no_mask",
            "A dropped element had no effect on the cost, so its delta must be 0.",
            lambda delta, kept, rate: delta / (1 - rate),
        ),
        Mistake(
            "no_scale",
            "The forward pass scaled the survivors up, so their slope has the same factor.",
            lambda delta, kept, rate: delta * kept,
        ),
        Mistake(
            "scale_undone",
            "You undid the scaling. The backward pass multiplies by the layer's slope; it does "
            "not invert the layer.",
            lambda delta, kept, rate: delta * kept * (1 - rate),
        ),
        Mistake(
            "mask_reversed",
            "Your deltas reach only the dropped elements. `kept` is true for the survivors.",
            lambda delta, kept, rate: delta * ~kept / (1 - rate),
        ),
        Mistake(
            "divided_by_drop_rate",
            "The scale is one over the share that is kept, as it was going forward.",
            lambda delta, kept, rate: delta * kept / rate,
        ),
        Mistake(
            "slope_alone",
            "This is the layer's slope. The chain rule multiplies it by `delta`.",
            lambda delta, kept, rate: kept / (1 - rate),
        ),
        Mistake(
            "survivors_only",
            "Your result holds only the survivors, as indexing with `kept` would give. The "
            "dropped elements should keep their places, with a delta of 0.",
            lambda delta, kept, rate: delta[kept] / (1 - rate),
        ),
    ),
    alternatives=(
        lambda delta, kept, rate: np.where(kept, delta / (1 - rate), 0),
        lambda delta, kept, rate: (delta - delta * ~kept) * (1 - rate) ** -1,
    ),
)


def matrices(rng: np.random.Generator) -> Cases:
    yield np.array([[3.0, 0.3, 0.0], [4.0, 0.4, -6.0]]), 2.0
    yield np.array([[0.0, 6.0, 1.0], [0.0, -8.0, 0.0]]), 1.0
    for shape in [(5, 3), (2, 7), (6, 1), (4, 9)]:
        yield rng.normal(size=shape) * rng.uniform(0.2, 3, shape[1]), rng.uniform(0.5, 3)


def lengths(weights: Array) -> Array:
    return np.linalg.norm(weights, axis=0)


MAX_NORM = Exercise(
    "max_norm(weights, limit)",
    section="Max-norm",
    reference=nn.max_norm,
    cases=matrices,
    ruled_out=("mlcore.nn.max_norm",),
    hints=(
        "Find one length for each unit, and from it one factor for each unit.",
        "A unit is a column, so its length is a sum down axis 0. In equation (11.5) the divisor "
        "is never below 1; `np.maximum` compares element by element.",
    ),
    mistakes=(
        Mistake(
            "limits_rows",
            "You limited the rows. A unit's incoming weights are a column.",
            lambda weights, limit: nn.max_norm(weights.T, limit).T,
        ),
        Mistake(
            "one_length",
            "You took one length for the whole matrix. Each column has its own.",
            lambda weights, limit: weights / max(1, np.linalg.norm(weights) / limit),
        ),
        Mistake(
            "clips_each_weight",
            "You cut back each weight separately, which changes the column's direction and can "
            "leave it too long. Scale the whole column.",
            lambda weights, limit: np.clip(weights, -limit, limit),
        ),
        Mistake(
            "stretches_short_columns",
            "Every column now has length `limit`. Leave the shorter ones alone.",
            lambda weights, limit: weights * limit / lengths(weights),
        ),
        Mistake(
            "squared_length",
            "Your columns are scaled by their sums of squares. The length is the square root of "
            "that.",
            lambda weights, limit: weights / np.maximum(1, lengths(weights) ** 2 / limit),
        ),
        Mistake(
            "zero_column",
            "A column of zeros comes out as `nan`, probably from dividing 0 by its length of 0. "
            "It should stay as it is.",
            lambda weights, limit: weights * np.minimum(lengths(weights), limit) / lengths(weights),
        ),
        Mistake(
            "shrinks_to_one",
            "Your long columns come out with length 1. They should shrink only as far as `limit`.",
            lambda w, limit: np.where(lengths(w) > limit, w / lengths(w), w),
        ),
        Mistake(
            "sum_of_sizes",
            "You added up the weights' absolute values. The Euclidean length is the square root "
            "of the sum of their squares.",
            lambda w, limit: w / np.maximum(1, np.abs(w).sum(axis=0) / limit),
        ),
    ),
    alternatives=(
        lambda weights, limit: weights * np.minimum(1, limit / lengths(weights)),
        lambda w, limit: np.where(lengths(w) > limit, w * limit / lengths(w), w),
        lambda w, limit: w * np.clip(lengths(w), 0, limit) / (lengths(w) + 1e-12),
    ),
)


def stop_and_rewind(costs: list[float], patience: int) -> tuple[int, int]:
    history = nn.History()
    for cost in costs:
        history.validation_cost.append(cost)
        if history.should_stop(patience):
            break
    return len(history.validation_cost) - 1, history.best_epoch


def curves(rng: np.random.Generator) -> Cases:
    yield [0.7, 0.5, 0.6, 0.55, 0.3], 2
    yield [0.7, 0.5, 0.5, 0.6, 0.8], 2
    yield [0.7, 0.8, 0.6, 0.9, 0.5, 0.6, 0.7, 0.8], 2
    yield [0.7, 0.4, 0.5], 5
    yield [0.7, 0.6, 0.5], 1
    yield [2.3, 2.4, 2.2], 1
    yield [0.7], 3
    for patience in (1, 3, 4, 6):
        valley = 1.5 + np.linspace(-1, 1, 25) ** 2 + rng.normal(0, 0.15, 25)
        yield valley.round(2).tolist(), patience


def counting(rule: Callable[[int, float, float, float], int]) -> Answer:
    """A stopping rule that updates its wait by `rule(waited, cost, previous cost, best cost)`."""

    def answer(costs: list[float], patience: int) -> tuple[int, int]:
        waited = epoch = 0
        while waited < patience and epoch + 1 < len(costs):
            epoch += 1
            waited = rule(waited, costs[epoch], costs[epoch - 1], min(costs[:epoch]))
        return epoch, int(np.argmin(costs[: epoch + 1]))

    return answer


def later_of_ties(costs: list[float], patience: int) -> tuple[int, int]:
    return stop_and_rewind([cost - 1e-9 * epoch for epoch, cost in enumerate(costs)], patience)


def past_the_end(costs: list[float], patience: int) -> tuple[int, int]:
    stop, best = stop_and_rewind(costs, patience)
    return stop + (stop - best < patience), best


def with_best_cost(costs: list[float], patience: int) -> tuple[int, float]:
    stop, best = stop_and_rewind(costs, patience)
    return stop, costs[best]


def from_lowest_of_all(costs: list[float], patience: int) -> tuple[int, int]:
    best = int(np.argmin(costs))
    return min(best + patience, len(costs) - 1), best


def stop_by_arrays(costs: list[float], patience: int) -> list[int]:
    best = np.array([np.argmin(costs[: epoch + 1]) for epoch in range(len(costs))])
    stop = min(np.flatnonzero(np.arange(len(costs)) - best >= patience), default=len(costs) - 1)
    return [int(stop), best[stop]]


STOP_AND_REWIND = Exercise(
    "stop_and_rewind(costs, patience)",
    section="Stopped training",
    reference=stop_and_rewind,
    cases=curves,
    points=2,
    ruled_out=("mlcore.nn.History",),
    hints=(
        "Go through the costs in order, as if they were arriving one at a time. What is the "
        "least that you need to remember?",
        "Keep the number of the best epoch so far. At each epoch, first update it, and then ask "
        "how many epochs ago it was. Remember the case where the list runs out.",
    ),
    mistakes=(
        Mistake(
            "sees_the_future",
            "Your best epoch comes after the stop. A stopped run never sees those costs.",
            lambda costs, patience: (stop_and_rewind(costs, patience)[0], np.argmin(costs)),
        ),
        Mistake(
            "waits_too_long",
            "You wait one epoch too many. Stop as soon as the wait equals `patience`.",
            lambda costs, patience: stop_and_rewind(costs, patience + 1),
        ),
        Mistake(
            "beats_previous",
            "You count an epoch as progress if it beats the one before. It must beat the best "
            "so far.",
            counting(lambda waited, cost, previous, best: 0 if cost < previous else waited + 1),
        ),
        Mistake(
            "wait_never_reset",
            "Your count of bad epochs carries on past a new best. It should start again.",
            counting(lambda waited, cost, previous, best: waited + (cost >= best)),
        ),
        Mistake(
            "tie_is_progress",
            "A cost that only equals the best is no improvement. Keep the earlier epoch as best.",
            later_of_ties,
        ),
        Mistake(
            "best_first",
            "The two epochs are the wrong way round. Return the stop first, then the best.",
            lambda costs, patience: stop_and_rewind(costs, patience)[::-1],
        ),
        Mistake(
            "past_the_end",
            "When the list runs out, you stop at an epoch that is not in it. Epochs count from 0, "
            "so the last is one less than the length.",
            past_the_end,
        ),
        Mistake(
            "cost_for_epoch",
            "Your second result is the best cost. Return the number of its epoch.",
            with_best_cost,
        ),
        Mistake(
            "lowest_of_all",
            "Your result counts from the lowest cost in the whole list, but the patience runs out "
            "before the run gets there. Only the costs so far can be known.",
            from_lowest_of_all,
        ),
    ),
    alternatives=(
        counting(lambda waited, cost, previous, best: 0 if cost < best else waited + 1),
        stop_by_arrays,
    ),
)


def all_masks(n_units: int, drop_rate: float) -> tuple[Array, Array]:
    """Every mask of zeros and ones, a row each, and the probability of each."""
    masks = np.array(list(product([0, 1], repeat=n_units)))
    return masks, np.where(masks, 1 - drop_rate, drop_rate).prod(axis=1)


def mean_over_masks(hidden: Array, weights: Array, bias: float, drop_rate: float) -> Array:
    masks, chances = all_masks(len(weights), drop_rate)
    return sigmoid(bias + hidden @ (masks * weights).T / (1 - drop_rate)) @ chances


def output_units(rng: np.random.Generator) -> Cases:
    yield np.array([[1.0], [-2.0]]), np.array([3.0]), 0.0, 0.25
    yield np.array([[1.0, 2.0]]), np.array([2.0, -0.5]), 1.0, 0.5
    yield np.array([[1.0, 2.0]]), np.array([2.0, -0.5]), 1.0, 0.0
    for n_rows, n_units in [(2, 3), (5, 4), (3, 6), (4, 8)]:
        hidden = rng.normal(size=(n_rows, n_units))
        yield hidden, rng.normal(size=n_units), rng.normal(), rng.uniform(0.1, 0.45)


def unit_by_unit(hidden: Array, weights: Array, bias: Any, rate: float) -> Array:
    if len(weights) == 0:
        return sigmoid(bias)
    share = hidden[:, 0] * weights[0] / (1 - rate)
    dropped, kept = (
        unit_by_unit(hidden[:, 1:], weights[1:], bias + m * share, rate) for m in (0, 1)
    )
    return rate * dropped + (1 - rate) * kept


def mask_by_mask(hidden: Array, weights: Array, bias: float, rate: float) -> Any:
    return sum(
        chance * sigmoid(bias + hidden * mask / (1 - rate) @ weights)
        for mask, chance in zip(*all_masks(len(weights), rate))
    )


MEAN_OVER_MASKS = Exercise(
    "mean_over_masks(hidden, weights, bias, drop_rate)",
    section="One network for the average",
    reference=mean_over_masks,
    cases=output_units,
    points=3,
    hints=(
        "A mean over a random thing is a sum over its possible values, each times its "
        "probability. How probable is a mask that keeps two units and drops one?",
        "`itertools.product` can list every sequence of zeros and ones. For each mask, thin and "
        "scale the hidden values, compute the probabilities, and add them to a total with the "
        "mask's own probability as the weight.",
    ),
    mistakes=(
        Mistake(
            "masks_equally_likely",
            "You gave every mask the same weight, which is right only at a rate of 0.5. Weight "
            "each by its probability.",
            lambda h, w, b, rate: mean_over_masks(h, w * 0.5 / (1 - rate), b, 0.5),
        ),
        Mistake(
            "mean_of_logits",
            "This is the whole network's prediction, which is what averaging the logits gives. "
            "The mean that we want is of the masks' probabilities.",
            lambda h, w, b, rate: sigmoid(b + h @ w),
        ),
        Mistake(
            "not_rescaled",
            "The survivors are not scaled up. This is inverted dropout, as in exercise 1.",
            lambda h, w, b, rate: mean_over_masks(h, w * (1 - rate), b, rate),
        ),
        Mistake(
            "chances_swapped",
            "In a mask's probability, the kept and the dropped units have changed places.",
            lambda h, w, b, rate: (
                sigmoid(b + h @ (all_masks(len(w), rate)[0] * w).T / (1 - rate))
                @ all_masks(len(w), 1 - rate)[1]
            ),
        ),
        Mistake(
            "bias_scaled",
            "You scaled the bias with the rest. It is never dropped, so it is never scaled.",
            lambda h, w, b, rate: mean_over_masks(h, w, b / (1 - rate), rate),
        ),
        Mistake(
            "bias_left_out",
            "The bias is missing from your logits.",
            lambda h, w, b, rate: mean_over_masks(h, w, 0, rate),
        ),
        Mistake(
            "averaged_twice",
            "Your result is the right one divided by the number of masks. The masks' "
            "probabilities add up to 1, so the weighted sum is the mean already.",
            lambda h, w, b, rate: mean_over_masks(h, w, b, rate) / 2 ** len(w),
        ),
        Mistake(
            "sigmoid_missing",
            "This is the mean logit. Turn each mask's logit into a probability before you average.",
            lambda h, w, b, rate: b + h @ w,
        ),
    ),
    alternatives=(unit_by_unit, mask_by_mask),
)


def logit_variance(hidden: Array, weights: Array, drop_rate: float) -> Array:
    return drop_rate / (1 - drop_rate) * hidden**2 @ weights**2


def variance_by_listing(hidden: Array, weights: Array, rate: float) -> Array:
    masks, chances = all_masks(len(weights), rate)
    return (hidden @ (masks * weights / (1 - rate) - weights).T) ** 2 @ chances


def units_without_bias(rng: np.random.Generator) -> Cases:
    for hidden, weights, _, drop_rate in output_units(rng):
        yield hidden, weights, drop_rate


LOGIT_VARIANCE = Exercise(
    "logit_variance(hidden, weights, drop_rate)",
    section="One network for the average",
    reference=logit_variance,
    cases=units_without_bias,
    points=2,
    hints=(
        "The logit is a sum of independent terms, one for each unit, so their variances add.",
        "A draw that is 0 or 1 has as its variance the product of its two probabilities. "
        "Multiplying a random number by a constant multiplies its variance by the constant's "
        "square. Which constant multiplies unit u's draw?",
    ),
    mistakes=(
        Mistake(
            "not_rescaled",
            "This is the variance without the scaling of the survivors, which enters squared.",
            lambda h, w, rate: logit_variance(h, w, rate) * (1 - rate) ** 2,
        ),
        Mistake(
            "scale_not_squared",
            "The survivors' scale enters once in your answer. In a variance it is squared.",
            lambda h, w, rate: logit_variance(h, w, rate) * (1 - rate),
        ),
        Mistake(
            "square_of_sum",
            "You squared the whole sum, as if the units were all dropped together. Square each "
            "unit's term, and then add.",
            lambda h, w, rate: rate / (1 - rate) * (h @ w) ** 2,
        ),
        Mistake(
            "standard_deviation",
            "This is the standard deviation. Return its square.",
            lambda h, w, rate: np.sqrt(logit_variance(h, w, rate)),
        ),
        Mistake(
            "mean_not_removed",
            "You added up the mean squares of the terms. A variance is a mean square less the "
            "square of the mean.",
            lambda h, w, rate: h**2 @ w**2 / (1 - rate),
        ),
        Mistake(
            "rates_swapped",
            "The shares kept and dropped have changed places. At a rate of 0 there should be no "
            "variance.",
            lambda h, w, rate: h**2 @ w**2 * (1 - rate) / rate,
        ),
        Mistake(
            "terms_not_squared",
            "The constant that multiplies a unit's draw includes its weight and its hidden value. "
            "In a variance both are squared.",
            lambda h, w, rate: rate / (1 - rate) * h @ w,
        ),
        Mistake(
            "masks_equally_likely",
            "This is the variance if every mask were equally likely, which is so only at a drop "
            "rate of one half. The rate sets how often a unit is dropped, as well as the scale of "
            "the survivors.",
            lambda h, w, rate: h**2 @ w**2 / (4 * (1 - rate) ** 2),
        ),
    ),
    alternatives=(
        variance_by_listing,
        lambda h, w, rate: np.sum((h * w / (1 - rate)) ** 2 * rate * (1 - rate), axis=1),
        lambda h, w, rate: rate * (1 - rate) * ((h * w) ** 2).sum(axis=1) / (1 - rate) ** 2,
    ),
)

EXERCISES = (DROPOUT, DROPOUT_BACKWARD, MAX_NORM, STOP_AND_REWIND, MEAN_OVER_MASKS, LOGIT_VARIANCE)
