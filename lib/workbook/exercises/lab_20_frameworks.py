"""Lab 20: the rules of some array operations, and a tape that is run in both directions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.tape import unbroadcast
from workbook.checking.exercise import Cases, Exercise, Formula, Mistake

Step = tuple[str, str, tuple[str, ...]]
Named = dict[str, Any]


def summed(delta: Array, shape: tuple[int, ...]) -> Array:
    return unbroadcast(np.asarray(delta), tuple(shape))


def by_positions(delta: Array, shape: tuple[int, ...]) -> Array:
    places = np.broadcast_to(np.arange(np.prod(shape, dtype=int)).reshape(shape), delta.shape)
    return np.bincount(places.ravel(), delta.ravel()).reshape(shape)


def in_one_sum(delta: Array, shape: tuple[int, ...]) -> Array:
    padded = (1,) * (delta.ndim - len(shape)) + shape
    return delta.sum(axis=tuple(np.flatnonzero(np.array(padded) == 1))).reshape(shape)


def averaged(delta: Array, shape: tuple[int, ...]) -> Array:
    return summed(delta, shape) * np.prod(shape) / np.size(delta)


def broadcasts(rng: np.random.Generator) -> Cases:
    for shape in [(3,), (2, 1), (2, 3), (1, 3), ()]:
        yield np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), shape
    for shape in [(3,), (3, 1), (1, 3, 1), (3, 1, 3), (1,)]:
        yield rng.normal(size=(3, 3, 3)), shape
    yield rng.normal(size=(1, 4)), (4,)
    yield rng.normal(size=(2, 4, 5)), (4, 1)


SUM_TO_SHAPE = Exercise(
    "sum_to_shape(delta, shape)",
    section="Undoing a broadcast",
    reference=summed,
    cases=broadcasts,
    ruled_out=("mlcore.tape.unbroadcast",),
    points=2,
    hints=(
        "Broadcasting lines two shapes up at their right-hand ends. It may put new axes in front, "
        "and it may stretch an axis of length 1. Undo these one after the other.",
        "While `delta` has more axes than `shape`, sum over its first. Then sum over each axis "
        "whose length in `shape` is 1, with `keepdims=True` so that the other axes do not move.",
    ),
    mistakes=(
        Mistake(
            "averaged",
            "Your result is the mean of the copies' deltas. Each copy is a use, and uses add up.",
            averaged,
        ),
        Mistake(
            "front_axes_only",
            "The axes in front are summed, but an axis that was stretched from length 1 is not.",
            lambda delta, shape: delta.sum(axis=tuple(range(delta.ndim - len(shape)))),
        ),
        Mistake(
            "axis_lost",
            "The sums are right, but the axes of length 1 have gone. `keepdims=True` keeps them.",
            lambda delta, shape: np.squeeze(summed(delta, shape)),
        ),
        Mistake(
            "front_axes_kept",
            "The sums are right, but the axes in front remain, with length 1. They should go.",
            lambda delta, shape: summed(delta, (1,) * (delta.ndim - len(shape)) + shape),
        ),
        Mistake(
            "always_the_rows",
            "Your result is always the sum over the first axis. That suits a bias, but which "
            "axes to sum depends on `shape`.",
            lambda delta, shape: delta.sum(axis=0),
        ),
    ),
    alternatives=(by_positions, in_one_sum),
)


def quotients(rng: np.random.Generator) -> Cases:
    yield np.array([1.0, 1.0]), np.array([6.0, 2.0]), np.array([2.0])
    yield np.array([2.0, -1.0]), np.array([0, 3]), np.array([4, -2])
    for top, bottom in [((4, 3), (3,)), ((3,), (4, 3)), ((3, 1), (1, 3)), ((2, 5), ())]:
        delta = rng.normal(size=np.broadcast_shapes(top, bottom))
        yield delta, rng.normal(size=top), rng.uniform(0.5, 2, bottom)


def dividing(slope: Callable[[Array, Array], Array], back: Callable = summed) -> Callable:
    """A rule for a / b, given its slope in b and its way of undoing a broadcast."""
    return lambda delta, a, b: (back(delta / b, a.shape), back(delta * slope(a, b), b.shape))


DIVIDE_RULE = Exercise(
    "divide_rule(delta, a, b)",
    section="Undoing a broadcast",
    reference=dividing(lambda a, b: -a / b**2),
    cases=quotients,
    hints=(
        "Treat `a` and `b` as single numbers first. What is the slope of $a/b$ in each?",
        "Multiply `delta` by each slope, letting NumPy broadcast. Only then bring each product "
        "back to its own input's shape, with your answer to exercise 1.",
    ),
    mistakes=(
        Mistake(
            "sign",
            "The share of `b` has the wrong sign. The slope of $1/b$ is negative.",
            dividing(lambda a, b: a / b**2),
        ),
        Mistake(
            "not_squared",
            "The share of `b` is `b` times too large. The slope of $1/b$ is $-1/b^2$.",
            dividing(lambda a, b: -a / b),
        ),
        Mistake(
            "numerator_missing",
            "The share of `b` is that for $1/b$. It lacks the factor `a`.",
            dividing(lambda a, b: -1 / b**2),
        ),
        Mistake(
            "still_broadcast",
            "Your shares have the shape of `delta`. Each should be summed to its input's shape.",
            dividing(lambda a, b: -a / b**2, lambda share, shape: share),
        ),
        Mistake(
            "slopes_alone",
            "These are the slopes, whatever `delta` holds. A share is the slope times `delta`.",
            lambda delta, a, b: dividing(lambda a, b: -a / b**2)(np.ones_like(delta), a, b),
        ),
        Mistake(
            "numerator_still_broadcast",
            "The share of `b` is right, but that of `a` still has the shape of `delta`. `a` can "
            "be broadcast too, so its share should also be summed to its own shape.",
            lambda delta, a, b: (delta / b, summed(-delta * a / b**2, b.shape)),
        ),
        Mistake(
            "summed_too_early",
            "`delta` is summed to each input's shape before it meets the slope. The copies of a "
            "broadcast value can have different slopes, so the sum must come last.",
            lambda d, a, b: (summed(d, a.shape) / b, -summed(d, b.shape) * a / b**2),
        ),
    ),
    alternatives=(
        dividing(lambda a, b: -(a / b) / b, by_positions),
        lambda d, a, b: [in_one_sum(d / b, a.shape), -in_one_sum(d * a, b.shape) / b / b],
        lambda d, a, b: (summed(d * (1 / b), a.shape), summed(d * (-a / b**2), b.shape)),
    ),
)


def means(rng: np.random.Generator) -> Cases:
    a = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
    yield np.array([3.0, 6.0]), a, 1
    yield np.array([1.0, 2.0, 3.0]), a.astype(int), 0
    for shape, axis in [((3, 3), 1), ((3, 3), 0), ((2, 4, 3), 1), ((4, 2, 5), 2), ((5,), 0)]:
        yield rng.normal(size=np.delete(shape, axis)), rng.normal(size=shape), axis


def spread(delta: Array, a: Array, axis: int) -> Array:
    return np.repeat(np.expand_dims(delta, axis), a.shape[axis], axis)


AVERAGE_RULE = Exercise(
    "average_rule(delta, a, axis)",
    section="Undoing a broadcast",
    reference=lambda delta, a, axis: spread(delta, a, axis) / a.shape[axis],
    cases=means,
    hints=(
        "Each entry of `a` goes into exactly one mean. If the entry rises by 1, how far does that "
        "mean rise?",
        "`np.expand_dims` puts the lost axis back, with length 1. Broadcasting can then copy the "
        "deltas along it.",
    ),
    mistakes=(
        Mistake("sum", "This is the rule for a sum. A mean also divides by a count.", spread),
        Mistake(
            "whole_size",
            "The deltas are divided by the size of the whole array. Each mean covers only the "
            "entries along `axis`.",
            lambda delta, a, axis: spread(delta, a, axis) / a.size,
        ),
        Mistake(
            "always_the_rows",
            "The deltas are divided by the number of rows, whichever axis was averaged.",
            lambda delta, a, axis: spread(delta, a, axis) / len(a),
        ),
        Mistake(
            "not_copied",
            "The averaged axis has length 1 in your result. Every entry along it needs a share.",
            lambda delta, a, axis: np.expand_dims(delta, axis) / a.shape[axis],
        ),
        Mistake(
            "whole_numbers",
            "When `a` holds integers, your shares lose their fractions. An array made like `a` "
            "takes its type too.",
            lambda delta, a, axis: (spread(delta, a, axis) / a.shape[axis]).astype(a.dtype),
        ),
    ),
    alternatives=(
        lambda d, a, axis: np.stack([d / a.shape[axis]] * a.shape[axis], axis),
        lambda d, a, axis: np.broadcast_to(np.expand_dims(d, axis), a.shape) * np.size(d) / a.size,
    ),
)


def linear_layers(rng: np.random.Generator) -> Cases:
    yield np.array([[1.0, -1.0]]), np.array([[2.0, 3.0]]), np.array([[1.0, 2.0], [4.0, 8.0]])
    for n, d, m in [(3, 3, 3), (5, 3, 2), (2, 4, 6), (4, 3, 1)]:
        yield rng.normal(size=(n, m)), rng.normal(size=(n, d)), rng.normal(size=(m, d))


LINEAR_RULE = Exercise(
    "linear_rule(delta, x, weight)",
    section="Which way round are the weights?",
    reference=lambda delta, x, weight: (delta @ weight, delta.T @ x),
    cases=linear_layers,
    hints=(
        "Write down the shapes of the three arguments and of the two results, with three "
        "different letters for the rows, the inputs and the units.",
        "Put $W = V^\\top$ in (10.10). The gradient in $V$ is the transpose of that in $W$, and "
        "the transpose of a product is the product of the transposes in reverse order.",
    ),
    mistakes=(
        Mistake(
            "our_layout",
            "The share of `weight` has a row for each input. It should be laid out as `weight` "
            "is, with a row for each unit.",
            lambda delta, x, weight: (delta @ weight, x.T @ delta),
        ),
        Mistake(
            "averaged",
            "The share of `weight` is a mean over the rows. It should be their sum: any division "
            "by the number of rows is in `delta` already.",
            lambda delta, x, weight: (delta @ weight, delta.T @ x / len(x)),
        ),
        Mistake(
            "swapped",
            "Your two shares are in the wrong order. Return that of `x` first.",
            lambda delta, x, weight: (delta.T @ x, delta @ weight),
        ),
        Mistake(
            "transposed_back",
            "The share of `x` is what the transpose of `weight` would give. The forward pass "
            "uses the transpose, so the backward pass uses `weight` as it stands.",
            lambda d, x, weight: (d @ weight.T, d.T @ x),
        ),
    ),
    alternatives=(
        lambda d, x, w: (np.einsum("nu,uj->nj", d, w), np.einsum("nu,nj->uj", d, x)),
        lambda d, x, w: [(w.T @ d.T).T, sum(map(np.outer, d, x))],
    ),
)

FORWARDS = {
    "add": Formula("a + b", lambda a, b: a + b),
    "subtract": Formula("a - b", lambda a, b: a - b),
    "multiply": Formula("a * b", lambda a, b: a * b),
    "total": Formula("a.sum()", lambda a: np.sum(a)),
}
RULES = {
    "add": Formula("(delta, delta)", lambda delta, a, b: (delta, delta)),
    "subtract": Formula("(delta, -delta)", lambda delta, a, b: (delta, -delta)),
    "multiply": Formula("(delta * b, delta * a)", lambda delta, a, b: (delta * b, delta * a)),
    "total": Formula("(delta * ones,)", lambda delta, a: (delta * np.ones_like(a),)),
}


def tapes(rng: np.random.Generator) -> Cases:
    yield [("u", "multiply", ("a", "b")), ("c", "add", ("u", "a"))], {"a": 2.0, "b": 3.0}
    yield [("u", "subtract", ("b", "a")), ("c", "multiply", ("u", "u"))], {"a": 2.0, "b": 5.0}
    steps = [
        ("sum", "add", ("x", "bias")),
        ("aside", "multiply", ("sum", "spare")),
        ("scaled", "multiply", ("sum", "gain")),
        ("error", "subtract", ("scaled", "x")),
        ("product", "multiply", ("error", "sum")),
        ("cost", "total", ("product",)),
    ]
    shape_lists: list[list[tuple[int, ...]]] = [[(3,)] * 5, [(2, 3), (3,), (2, 1), (), (2,)]]
    for shapes in shape_lists:
        names = ["x", "bias", "gain", "spare", "unused"]
        yield steps, {name: rng.normal(size=shape) for name, shape in zip(names, shapes)}


def tapes_to_run(rng: np.random.Generator) -> Cases:
    yield from ((*tape, FORWARDS) for tape in tapes(rng))
    line = {"line": Formula("w * x + b", lambda w, x, b: w * x + b)}
    yield [("c", "line", ("w", "x", "b"))], {"w": 2.0, "x": 3.0, "b": 1.0}, line


def play(steps: list[Step], inputs: Named, forwards: Named, order: int = 1) -> Named:
    values = dict(inputs)
    for result, operation, names in steps:
        values[result] = forwards[operation](*(values[name] for name in names[::order]))
    return values


def play_on_demand(steps: list[Step], inputs: Named, forwards: Named) -> Named:
    made = {result: (forwards[operation], names) for result, operation, names in steps}

    def value(name: str) -> Any:
        return inputs[name] if name in inputs else made[name][0](*map(value, made[name][1]))

    return {name: value(name) for name in [*made, *inputs]}


def play_with_lists(steps: list[Step], inputs: Named, forwards: Named) -> Named:
    values = dict(inputs)
    for result, operation, names in steps:
        arguments = [values[name] for name in names]
        values[result] = forwards[operation](*arguments)
    return values


RUN_TAPE = Exercise(
    "run_tape(steps, inputs, forwards)",
    section="A tape of operations",
    reference=play,
    cases=tapes_to_run,
    hints=(
        "Keep one dictionary of every value so far. It starts as a copy of `inputs`.",
        "For each step, look up its function and the values of its inputs. `f(*arguments)` calls "
        "`f` with the members of a list, however many there are.",
    ),
    mistakes=(
        Mistake(
            "results_only",
            "The inputs are missing from your dictionary. The backward pass needs them too.",
            lambda s, inputs, f: {k: v for k, v in play(s, inputs, f).items() if k not in inputs},
        ),
        Mistake(
            "last_only",
            "That is the last value alone. The backward pass needs every value, by name.",
            lambda steps, *rest: play(steps, *rest)[steps[-1][0]],
        ),
        Mistake(
            "stops_early",
            "Only the first step has been done. A `return` may be inside the loop.",
            lambda steps, *rest: play(steps[:1], *rest),
        ),
        Mistake(
            "reversed_inputs",
            "Each operation gets its inputs in reverse order, which matters for a subtraction.",
            partial(play, order=-1),
        ),
    ),
    alternatives=(
        play_on_demand,
        lambda s, i, f: play(s[1:], play(s[:1], i, f), f),
        play_with_lists,
    ),
)


def rewind(
    steps: list[Step],
    values: Named,
    rules: Named,
    join: Callable = np.add,
    back: Callable = summed,
    order: int = -1,
) -> Named:
    deltas = {name: np.zeros(np.shape(value)) for name, value in values.items()}
    deltas[steps[-1][0]] += 1
    for result, operation, names in steps[::order]:
        shares = rules[operation](deltas[result], *(values[name] for name in names))
        for name, share in zip(names, shares):
            deltas[name] = join(deltas[name], back(share, np.shape(values[name])))
    return deltas


def rewind_on_demand(steps: list[Step], values: Named, rules: Named) -> Named:
    def delta(name: str) -> Any:
        total = np.full(np.shape(values[name]), float(name == steps[-1][0]))
        for result, operation, names in steps:
            for place in (i for i, used in enumerate(names) if used == name):
                shares = rules[operation](delta(result), *map(values.get, names))
                total = total + summed(shares[place], total.shape)
        return total

    return {name: delta(name) for name in values}


def one_share_per_step(steps: list[Step], values: Named, rules: Named) -> Named:
    deltas = {name: np.zeros(np.shape(value)) for name, value in values.items()}
    deltas[steps[-1][0]] += 1
    for result, operation, names in reversed(steps):
        shares = rules[operation](deltas[result], *(values[name] for name in names))
        for name, share in dict(zip(names, shares)).items():
            deltas[name] = deltas[name] + summed(share, np.shape(values[name]))
    return deltas


TAPE_DELTAS = Exercise(
    "tape_deltas(steps, values, rules)",
    section="A tape of operations",
    reference=rewind,
    cases=lambda rng: [(s, play(s, inputs, FORWARDS), RULES) for s, inputs in tapes(rng)],
    points=2,
    hints=(
        "Start with a delta of zeros for every name, in the shape of its value, and a delta of 1 "
        "for the last step's result.",
        "Go through the steps from the last. Call each one's rule, pair the shares with the "
        "names of its inputs, and apply (20.2). A share may be larger than its input.",
    ),
    mistakes=(
        Mistake(
            "replaced",
            "A value that is used twice has only one of its shares. They should be added.",
            partial(rewind, join=lambda old, new: new),
        ),
        Mistake(
            "read_forwards",
            "The deltas get only one step back from the cost, as when the tape is read from its "
            "start. Read it from the end.",
            partial(rewind, order=1),
        ),
        Mistake(
            "still_broadcast",
            "An input that was broadcast has a delta larger than itself. Sum each share to the "
            "shape of its value.",
            partial(rewind, back=lambda share, shape: share),
        ),
        Mistake(
            "starts_from_cost",
            "Every delta is too large by a factor of the cost. The cost's own delta is 1.",
            lambda s, values, r: {k: d * values[s[-1][0]] for k, d in rewind(s, values, r).items()},
        ),
        Mistake(
            "one_share_per_step",
            "A value that is used twice in the same step, as in `u * u`, gets only one of that "
            "step's shares. Each use has its own share, and both should be added.",
            one_share_per_step,
        ),
    ),
    alternatives=(
        rewind_on_demand,
        lambda *tape: {name: delta.tolist() for name, delta in reversed(rewind(*tape).items())},
    ),
)

EXERCISES = (SUM_TO_SHAPE, DIVIDE_RULE, AVERAGE_RULE, LINEAR_RULE, RUN_TAPE, TAPE_DELTAS)
