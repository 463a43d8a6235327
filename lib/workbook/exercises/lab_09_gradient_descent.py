"""Lab 9: finite differences, descent, momentum, mini-batches, and logistic regression by SGD."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np

from mlcore import logistic, nn
from mlcore.activations import sigmoid
from mlcore.arrays import Array
from workbook.checking.exercise import Answer, Cases, Exercise, Formula, Mistake

SQUARES = Formula("sum(theta ** 2)", lambda theta: np.sum(np.square(theta)))
CUBES = Formula("sum(theta ** 3)", lambda theta: np.sum(np.power(theta, 3)))
TANGLED = Formula(
    "sum(sin(cumsum(theta)))", lambda theta: np.sum(np.sin(np.cumsum(theta, dtype=float)))
)


def functions(rng: np.random.Generator) -> Cases:
    yield SQUARES, np.array([1.0, 3.0]), 0.1
    yield CUBES, np.array([2.0]), 0.25
    yield CUBES, np.array([1, -2, 4]), 0.1
    for size, step in [(2, 0.2), (5, 0.05), (3, 0.3), (4, 1e-4)]:
        yield TANGLED, rng.normal(size=size), step


def nudging(rule: Answer) -> Answer:
    """An answer that applies `rule(f, theta, nudge, step)` to each parameter in turn."""
    return lambda f, theta, step: np.array(
        [rule(f, theta, nudge, step) for nudge in step * np.eye(len(theta))]
    )


def nudged_in_place(f: Answer, theta: Array, step: float, restore: bool = True) -> Array:
    slopes = []
    for j, value in enumerate(theta.copy()):
        theta[j] = value + step
        above = f(theta)
        theta[j] = value - step
        slopes.append((above - f(theta)) / (2 * step))
        if restore:
            theta[j] = value
    return np.array(slopes)


FINITE_DIFFERENCES = Exercise(
    "finite_differences(f, theta, step)",
    section="All thirteen at once",
    reference=nn.numerical_gradient,
    cases=functions,
    ruled_out=("mlcore.nn.numerical_gradient", "scipy.optimize.approx_fprime"),
    hints=(
        "Each slope needs two calls of `f`, at points that differ from `theta` in one place only.",
        "For each position, make a vector of float zeros with `step` in that position. Add it to "
        "`theta` for one call and subtract it for the other, as in equation (9.6).",
    ),
    mistakes=(
        Mistake(
            "one_sided",
            "These are one-sided differences, from `theta` upwards. Nudge both ways.",
            nudging(lambda f, theta, nudge, step: (f(theta + nudge) - f(theta)) / step),
        ),
        Mistake(
            "half_the_run",
            "Every slope is twice too large. How far apart are the two points that you compare?",
            lambda f, theta, step: 2 * nn.numerical_gradient(f, theta, step),
        ),
        Mistake(
            "missing_brackets",
            "Your slopes are multiplied by `step` where they should be divided by it, as in `/ 2 "
            "* step`. The denominator needs brackets.",
            lambda f, theta, step: step**2 * nn.numerical_gradient(f, theta, step),
        ),
        Mistake(
            "all_at_once",
            "This is the one slope that comes of nudging every parameter together. A gradient has "
            "a slope for each parameter, measured with the others held still.",
            lambda f, theta, step: (f(theta + step) - f(theta - step)) / (2 * step),
        ),
        Mistake(
            "integer_nudge",
            "These are the slopes that you get if the nudged value is cut to a whole number. "
            "`theta` holds integers here, and so would a copy of it. Work in floats.",
            lambda f, theta, step: nudged_in_place(f, theta.copy(), step),
        ),
        Mistake(
            "integer_result",
            "Your slopes were cut to whole numbers: an array made in the likeness of an integer "
            "`theta` holds integers too. Store them as floats.",
            lambda f, theta, step: nn.numerical_gradient(f, theta, step).astype(theta.dtype),
        ),
        Mistake(
            "not_restored",
            "The later slopes are those of a point at which the earlier parameters are still "
            "nudged. Is each one put back after its turn?",
            lambda f, theta, step: nudged_in_place(f, theta.astype(float), step, restore=False),
        ),
        Mistake(
            "no_nudge",
            "Every slope is zero, so your two points are the same. Are they two names for one "
            "array, or was the nudge stored in an array of integers?",
            lambda f, theta, step: np.zeros(len(theta)),
            recognise=lambda value, f, theta, step: value == [0] * len(theta),
        ),
        Mistake(
            "nudges_pile_up",
            "The later slopes include the earlier ones, as when nudges are left in the vector. "
            "Start from zeros for each parameter.",
            lambda f, theta, step: [
                (f(theta + nudge) - f(theta - nudge)) / (2 * step)
                for nudge in step * np.tri(len(theta))
            ],
        ),
        Mistake(
            "one_number_at_a_time",
            "These are the slopes of `f` applied to each parameter on its own. It needs the whole "
            "of `theta`, with one entry nudged.",
            lambda f, theta, step: [(f(t + step) - f(t - step)) / (2 * step) for t in theta],
        ),
    ),
    alternatives=(
        nudging(lambda f, theta, nudge, step: (f(theta + nudge) - f(theta - nudge)) / 2 / step),
        lambda f, theta, step: nudged_in_place(f, theta.astype(float), step),
    ),
    atol=1e-8,
)

PARABOLA_SLOPE = Formula("2 * (theta - 1)", lambda theta: 2 * (np.asarray(theta) - 1))
COUPLED_SLOPES = Formula(
    "theta + tanh(sum(theta))", lambda theta: np.asarray(theta) + np.tanh(np.sum(theta))
)


def descents(rng: np.random.Generator) -> Cases:
    yield PARABOLA_SLOPE, np.array([3.0]), 0.25, 2
    yield PARABOLA_SLOPE, np.array([4, -1]), 0.1, 3
    yield PARABOLA_SLOPE, np.array([3.0, 0.5]), 0.1, 0
    for size, n_steps in [(3, 5), (2, 7), (5, 3), (4, 9), (1, 4)]:
        yield COUPLED_SLOPES, rng.normal(size=size), rng.uniform(0.05, 0.3), n_steps
    yield PARABOLA_SLOPE, np.array([3.0]), 0.5, 3  # arrives at once, and must still take its steps


def rolled(gradient: Answer, start: Array, rate: float, momentum: float, n_steps: int) -> Array:
    return nn.descend(gradient, start, nn.SGD(rate, momentum), n_steps)


def descent_path(gradient: Answer, start: Array, rate: float, n_steps: int) -> Array:
    return rolled(gradient, start, rate, 0, n_steps)


def repeated(update: Answer, start: Array, n_steps: int) -> list[Array]:
    path = [start]
    for _ in range(n_steps):
        path.append(update(path[-1]))
    return path


def last_row_throughout(path: Array) -> Array:
    return np.tile(path[-1], (len(path), 1))


def last_row_after_start(path: Array) -> Array:
    return np.vstack([path[:1], last_row_throughout(path)[1:]])


ONE_ARRAY = (
    "Your rows repeat the last point. The likely cause is `-=` or `+=`, which change an array in "
    "place, so that the list holds one array many times. Make a new array at each step."
)

DESCENT_PATH = Exercise(
    "descent_path(gradient, start, learning_rate, n_steps)",
    section="Follow the slope",
    reference=descent_path,
    cases=descents,
    ruled_out=("mlcore.nn.descend", "mlcore.nn.SGD"),
    hints=(
        "Keep a list of the points visited. What is in it before the first step?",
        "At each step, call `gradient` on the latest point, apply equation (9.4), and add the new "
        "point to the list. Turn the list into an array at the end.",
    ),
    mistakes=(
        Mistake(
            "uphill",
            "Your path climbs. The gradient points uphill, so the step must go against it.",
            lambda gradient, start, rate, n: descent_path(gradient, start, -rate, n),
        ),
        Mistake(
            "stale_gradient",
            "All your steps are the same as the first. Is the gradient measured afresh at each "
            "new point?",
            lambda gradient, start, rate, n: descent_path(
                lambda theta: gradient(start), start, rate, n
            ),
        ),
        Mistake(
            "no_start",
            "The steps are right, but the path should begin with `start` itself.",
            lambda *case: descent_path(*case)[1:],
        ),
        Mistake(
            "no_last_point",
            "Your path ends one step early. It needs a row for the start and one for every step.",
            lambda *case: descent_path(*case)[:-1],
        ),
        Mistake("one_array", ONE_ARRAY, lambda *case: last_row_throughout(descent_path(*case))),
        Mistake(
            "one_array_after_start",
            f"The start is right. {ONE_ARRAY}",
            lambda *case: last_row_after_start(descent_path(*case)),
        ),
        Mistake(
            "always_from_start",
            "Every step sets out from `start` again. Each should begin where the last one ended.",
            lambda gradient, start, rate, n: repeated(
                lambda _: start - rate * gradient(start), start, n
            ),
        ),
    ),
    alternatives=(
        lambda gradient, start, rate, n: repeated(lambda at: at - rate * gradient(at), start, n),
        lambda gradient, start, rate, n: nn.descend(
            lambda at: rate * gradient(at), start, nn.SGD(1), n
        ),
    ),
)


def rolls(rng: np.random.Generator) -> Cases:
    yield PARABOLA_SLOPE, np.array([3.0]), 0.25, 0.4, 3
    yield PARABOLA_SLOPE, np.array([4, -1]), 0.1, 0.9, 4
    yield PARABOLA_SLOPE, np.array([3.0]), 0.25, 0.0, 2
    yield PARABOLA_SLOPE, np.array([3.0, 0.5]), 0.1, 0.9, 0
    for size, n_steps in [(3, 5), (2, 7), (5, 3), (4, 9)]:
        rate, momentum = rng.uniform(0.05, 0.3), rng.uniform(0.55, 0.95)
        yield COUPLED_SLOPES, rng.normal(size=size), rate, momentum, n_steps
    yield PARABOLA_SLOPE, np.array([3.0]), 0.5, 0.5, 3  # rolls on through a gradient of zero


def carrying(rule: Answer) -> Answer:
    """An answer whose `rule(theta, kept, push, momentum)` gives the next theta and what to keep.

    `push` is minus the rate times the gradient, and `kept` starts at zero.
    """

    def answer(gradient: Answer, start: Array, rate: float, momentum: float, n_steps: int) -> list:
        path, kept = [start], 0.0
        for _ in range(n_steps):
            theta, kept = rule(path[-1], kept, -rate * gradient(path[-1]), momentum)
            path.append(theta)
        return path

    return answer


MOMENTUM_PATH = Exercise(
    "momentum_path(gradient, start, learning_rate, momentum, n_steps)",
    section="Momentum",
    reference=rolled,
    cases=rolls,
    ruled_out=("mlcore.nn.descend", "mlcore.nn.SGD"),
    hints=(
        "Start from your `descent_path`. One more array has to survive from step to step.",
        "Make a velocity of zeros before the loop. Inside it, follow the two lines of equation "
        "(9.10) in their order.",
    ),
    mistakes=(
        Mistake(
            "velocity_forgotten",
            "This is plain descent: nothing is carried over. Is the velocity set to zero inside "
            "the loop, or never updated?",
            lambda gradient, start, rate, momentum, n: descent_path(gradient, start, rate, n),
        ),
        Mistake(
            "moved_first",
            "Your first step goes nowhere. Either the move uses the velocity from before its "
            "update, or the point is recorded before the move.",
            carrying(lambda theta, v, push, beta: (theta + v, beta * v + push)),
            recognise=lambda value, gradient, start, *_: value[0] == value[1] == start.tolist(),
        ),
        Mistake(
            "averaged",
            "This is the path if each gradient is multiplied by one minus the momentum, as in "
            "Adam's running mean. Equation (9.10) has no such factor.",
            lambda gradient, start, rate, beta, n: rolled(
                gradient, start, rate * (1 - beta), beta, n
            ),
        ),
        Mistake(
            "uphill",
            "Your path climbs. The minus sign belongs in the velocity or in the move, once only.",
            lambda gradient, start, rate, beta, n: rolled(gradient, start, -rate, beta, n),
        ),
        Mistake(
            "last_gradient_only",
            "Your steps remember only the last gradient. Carry over the whole of the last step, "
            "which remembers all the earlier ones.",
            carrying(lambda theta, last, push, beta: (theta + beta * last + push, push)),
        ),
        Mistake("one_array", ONE_ARRAY, lambda *case: last_row_throughout(rolled(*case))),
        Mistake(
            "rate_twice",
            "Your steps have the learning rate in them twice. It belongs in the velocity, and not "
            "in the move as well.",
            lambda gradient, start, rate, beta, n: rolled(gradient, start, rate**2, beta, n),
        ),
        Mistake(
            "one_array_after_start",
            f"The start is right. {ONE_ARRAY}",
            lambda *case: last_row_after_start(rolled(*case)),
        ),
    ),
    alternatives=(
        carrying(lambda theta, v, push, beta: (theta + beta * v + push, beta * v + push)),
        carrying(lambda theta, up, push, beta: (theta - (beta * up - push), beta * up - push)),
    ),
)


def generator(rng: np.random.Generator) -> np.random.Generator:
    return np.random.default_rng(rng.integers(2**32))


def tables(rng: np.random.Generator) -> Cases:
    for n_rows, batch_size in [(10, 4), (12, 3), (9, 20), (11, 1), (17, 5), (23, 7), (14, 4)]:
        yield n_rows, batch_size, generator(rng)
    yield 19, 6, generator(rng)


def cut(order: Array, size: int) -> list[Array]:
    return np.split(order, range(size, len(order), size))


def overlapping(order: Array, size: int) -> list[Array]:
    return [order[first : first + size] for first in range(len(cut(order, size)))]


def is_an_epoch(batches: list, n_rows: int, size: int, rng: np.random.Generator) -> bool:
    order = np.concatenate(batches)
    return sorted(order) == list(range(n_rows)) and batches == [
        rows.tolist() for rows in cut(order, size)
    ]


SHUFFLED_BATCHES = Exercise(
    "shuffled_batches(n_rows, batch_size, rng)",
    section="Batches and epochs",
    reference=nn.mini_batches,
    cases=tables,
    ruled_out=("mlcore.nn.mini_batches", "sklearn.utils.gen_batches"),
    hints=(
        "Shuffle once, and then only cut. At which positions do the batches begin?",
        "`range` takes a third argument, its stride. A slice that runs past the end of an array "
        "simply stops there, so the short batch needs no special care.",
    ),
    mistakes=(
        Mistake(
            "not_shuffled",
            "The rows are in their original order. Cut up the permutation that `rng` returns.",
            lambda n, size, rng: cut(np.arange(n), size),
        ),
        Mistake(
            "short_batch_dropped",
            "The rows left over after the last full batch are missing. They make a short batch.",
            lambda n, size, rng: nn.mini_batches(n, size, rng)[: n // size],
        ),
        Mistake(
            "empty_batch",
            "When the batch size divides the number of rows, you add an empty batch at the end.",
            lambda n, size, rng: np.split(rng.permutation(n), range(size, n + 1, size)),
        ),
        Mistake(
            "size_as_count",
            "You made `batch_size` batches. It is the number of rows in each batch.",
            lambda n, size, rng: np.array_split(rng.permutation(n), size),
        ),
        Mistake(
            "evened_out",
            "You shared the rows out evenly. Every batch but the last should be full.",
            lambda n, size, rng: np.array_split(rng.permutation(n), -(-n // size)),
        ),
        Mistake(
            "reshuffled",
            "Your batches come from different shuffles, so some rows come twice and others never. "
            "One permutation serves the whole epoch.",
            lambda n, size, rng: [rng.permutation(n)[i : i + size] for i in range(0, n, size)],
        ),
        Mistake(
            "overlapping",
            "Your batches overlap: each begins one place after the last. It should begin a whole "
            "batch later.",
            lambda n, size, rng: overlapping(rng.permutation(n), size),
        ),
        Mistake(
            "another_shuffle",
            "The order of your rows is not that of `rng.permutation(n_rows)`. Use the generator "
            "that you are given, and call it once.",
            lambda n, size, rng: cut(rng.permutation(n)[::-1], size),
            recognise=is_an_epoch,
        ),
    ),
    alternatives=(
        lambda n, size, rng: cut(rng.permutation(n), size),
        lambda n, size, rng: [list(rows) for rows in cut(rng.permutation(np.arange(n)), size)],
    ),
)

TINY_DESIGN, TINY_Y = np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 2.0]]), np.array([0, 1, 1])


def random_design(rng: np.random.Generator, n_rows: int, k: int) -> Array:
    return np.column_stack([np.ones(n_rows), rng.normal(0.5, 1, (n_rows, k - 1))])


def fits(rng: np.random.Generator) -> Cases:
    yield TINY_DESIGN, TINY_Y, np.zeros(2)
    for n_rows, k in [(1, 3), (7, 2), (12, 5), (6, 4)]:
        yield random_design(rng, n_rows, k), rng.integers(2, size=n_rows), rng.normal(size=k)


def cost_gradient(design: Array, y: Array, theta: Array) -> Array:
    return -logistic.gradient(np.asarray(design), y, theta) / len(y)


COST_GRADIENT = Exercise(
    "cost_gradient(design, y, theta)",
    section="Batches and epochs",
    reference=cost_gradient,
    cases=fits,
    ruled_out=("mlcore.logistic.gradient", "mlcore.multinomial.gradient"),
    hints=(
        "The cost is the log-likelihood with two changes. Its gradient has the same two.",
        "Find the probabilities, and how far each lies above its label. Multiply by the "
        "transposed design matrix, and turn the sum over rows into a mean.",
    ),
    mistakes=(
        Mistake(
            "likelihood_sign",
            "Every sign is reversed. The cost falls where the log-likelihood rises.",
            lambda *case: -cost_gradient(*case),
        ),
        Mistake(
            "summed",
            "This is the gradient of the total loss. The cost is the mean over the rows.",
            lambda design, y, theta: -logistic.gradient(design, y, theta),
        ),
        Mistake(
            "log_likelihood_gradient",
            "This is chapter 3's gradient of the log-likelihood. The cost has the opposite sign, "
            "and is a mean over the rows.",
            lambda design, y, theta: logistic.gradient(design, y, theta),
        ),
        Mistake(
            "divided_by_columns",
            "This is the total gradient divided by the number of parameters. The mean is over the "
            "rows.",
            lambda design, y, theta: -logistic.gradient(design, y, theta) / len(theta),
        ),
        Mistake(
            "elementwise_product",
            "`*` multiplies but does not add up over the rows. The matrix product does both.",
            lambda design, y, theta: design.T * (sigmoid(design @ theta) - y) / len(y),
        ),
        Mistake(
            "no_sigmoid",
            "This is the gradient that you get with logits in place of probabilities. It needs "
            "their sigmoids.",
            lambda design, y, theta: design.T @ (design @ theta - y) / len(y),
        ),
    ),
    alternatives=(
        lambda design, y, theta: np.mean(design.T * (sigmoid(design @ theta) - y), axis=1),
        lambda design, y, theta: (1 / (1 + np.exp(-design @ theta)) - y) @ design / len(y),
    ),
)


def designs(rng: np.random.Generator) -> Cases:
    yield (np.array([[1.0, -2.0], [1.0, 2.0], [1.0, 3.0]]),)
    yield (np.array([[1, 53], [1, 70], [1, 81]]),)
    for n_rows, k in [(7, 2), (12, 5), (30, 3)]:
        yield (random_design(rng, n_rows, k),)


def steepest_hessian(design: Array) -> Array:
    return logistic.information_matrix(design, np.zeros(design.shape[1])) / len(design)


def rate_limit(design: Array) -> float:
    return 2 / np.linalg.eigvalsh(steepest_hessian(design))[-1]


RATE_LIMIT = Exercise(
    "rate_limit(design)",
    section="Narrow valleys",
    reference=rate_limit,
    cases=designs,
    points=2,
    hints=(
        "Which probability makes q(1 - q) largest, and what is that largest value?",
        "With the same number all along the diagonal of V, the Hessian is a multiple of the "
        "design's transpose times the design. Put its largest eigenvalue into equation (9.7).",
    ),
    mistakes=(
        Mistake(
            "smallest_eigenvalue",
            "This is the limit for the smallest curvature, and it is the largest that limits the "
            "rate. `np.linalg.eigvalsh` lists the smallest first.",
            lambda design: 2 / np.linalg.eigvalsh(steepest_hessian(design))[0],
        ),
        Mistake(
            "halved",
            "This is half the limit. Either the numerator of the bound is wrong, or you took the "
            "q at which q(1 - q) is largest in place of that largest value.",
            lambda design: rate_limit(design) / 2,
        ),
        Mistake(
            "no_variance",
            "This is a quarter of the limit, as it would be without the Hessian's factor q(1 - q). "
            "Check the largest value of that factor, and then the formula for the limit.",
            lambda design: rate_limit(design) / 4,
        ),
        Mistake(
            "least_squares",
            "This is the limit for the mean squared error. The logistic Hessian has q(1 - q) "
            "where that one has 2.",
            lambda design: rate_limit(design) / 8,
        ),
        Mistake(
            "summed",
            "Your Hessian is that of the total loss. The cost is a mean over the rows.",
            lambda design: rate_limit(design) / len(design),
        ),
        Mistake(
            "largest_entry",
            "This is the limit that the Hessian's largest entry would give. The steepest "
            "direction need not lie along an axis, so you need its largest eigenvalue.",
            lambda design: 2 / steepest_hessian(design).max(),
        ),
        Mistake(
            "curvature",
            "This is the greatest curvature. Equation (9.7) turns it into a limit on the rate.",
            lambda design: 2 / rate_limit(design),
        ),
    ),
    alternatives=(
        lambda design: 8 * len(design) / np.linalg.norm(design, 2) ** 2,
        lambda design: 8 / np.linalg.eigvals(design.T @ design / len(design)).real.max(),
    ),
    rtol=1e-7,
    atol=0,
)


def trainings(rng: np.random.Generator) -> Cases:
    yield TINY_DESIGN, TINY_Y, np.array([1.0, 0.5]), 3, generator(rng)
    for n_rows, k, n_epochs, size in [(9, 2, 3, 4), (11, 3, 5, 4), (13, 4, 2, 5), (8, 3, 4, 1)]:
        y = rng.permutation(np.arange(n_rows) % 2)
        yield random_design(rng, n_rows, k), y, rng.uniform(0.1, 1, n_epochs), size, generator(rng)


def sgd(
    design: Array,
    y: Array,
    rates: Array,
    size: int,
    rng: np.random.Generator,
    *,
    batches: Callable[..., list[Array]] = nn.mini_batches,
    gradient: Answer = cost_gradient,
) -> Array:
    theta = np.zeros(design.shape[1])
    path = [theta]
    for rate in rates:
        for rows in batches(len(y), size, rng):
            theta = theta - rate * gradient(design[rows], y[rows], theta)
        path.append(theta)
    return np.array(path)


def after_every_batch(
    design: Array, y: Array, rates: Array, size: int, rng: np.random.Generator
) -> list[Array]:
    path = [np.zeros(design.shape[1])]
    for rate in rates:
        for rows in nn.mini_batches(len(y), size, rng):
            path.append(path[-1] - rate * cost_gradient(design[rows], y[rows], path[-1]))
    return path


def row_by_row(design: Array, y: Array, theta: Array) -> Array:
    return np.mean([(sigmoid(row @ theta) - label) * row for row, label in zip(design, y)], axis=0)


def gradients_at_epoch_start(
    design: Array, y: Array, rates: Array, size: int, rng: np.random.Generator
) -> list[Array]:
    path = [np.zeros(design.shape[1])]
    for rate in rates:
        batches = nn.mini_batches(len(y), size, rng)
        total = sum(cost_gradient(design[rows], y[rows], path[-1]) for rows in batches)
        path.append(path[-1] - rate * total)
    return path


LOGISTIC_SGD = Exercise(
    "logistic_sgd(design, y, rates, batch_size, rng)",
    section="Batches and epochs",
    reference=lambda design, y, rates, batch_size, rng: sgd(design, y, rates, batch_size, rng),
    cases=trainings,
    points=3,
    ruled_out=("mlcore.nn.train", "mlcore.nn.train_epoch", "sklearn.linear_model.SGDClassifier"),
    hints=(
        "You need two loops, one inside the other. What happens once an epoch, and what happens "
        "once a batch?",
        "For each rate, ask `shuffled_batches` for new batches. For each batch, give "
        "`cost_gradient` only those rows of the design and of the labels, and take a step. "
        "Record the parameters when the inner loop has finished.",
    ),
    mistakes=(
        Mistake(
            "shuffled_once",
            "The first epoch is right, but the later ones reuse its batches. Shuffle every epoch.",
            lambda *case: sgd(
                *case, batches=lambda n, b, rng: nn.mini_batches(n, b, deepcopy(rng))
            ),
        ),
        Mistake(
            "first_rate_only",
            "This is the path for the first rate throughout. Each epoch has its own.",
            lambda design, y, rates, size, rng: sgd(
                design, y, np.full(len(rates), rates[0]), size, rng
            ),
        ),
        Mistake(
            "all_rows",
            "Each of your steps uses the gradient of all the rows. Use only those in the batch.",
            lambda design, y, *rest: sgd(
                design, y, *rest, gradient=lambda _, __, theta: cost_gradient(design, y, theta)
            ),
        ),
        Mistake(
            "last_batch_only",
            "Only the last batch of each epoch moves the parameters. Is the step taken once for "
            "every batch?",
            lambda *case: sgd(*case, batches=lambda *table: nn.mini_batches(*table)[-1:]),
        ),
        Mistake(
            "no_start",
            "The epochs are right, but the first row should be the starting zeros.",
            lambda *case: sgd(*case)[1:],
        ),
        Mistake("one_array", ONE_ARRAY, lambda *case: last_row_throughout(sgd(*case))),
        Mistake(
            "one_array_after_start",
            f"The start is right. {ONE_ARRAY}",
            lambda *case: last_row_after_start(sgd(*case)),
        ),
        Mistake(
            "uphill",
            "Your steps climb the cost. They must go against its gradient.",
            lambda design, y, rates, size, rng: sgd(design, y, -rates, size, rng),
        ),
        Mistake(
            "mean_taken_twice",
            "This is the path if each step is divided by the batch's size. `cost_gradient` is a "
            "mean already.",
            lambda *case: sgd(
                *case, gradient=lambda A, y, theta: cost_gradient(A, y, theta) / len(y)
            ),
        ),
        Mistake(
            "row_for_each_step",
            "You recorded the parameters after every batch. Record them once an epoch.",
            after_every_batch,
        ),
        Mistake(
            "stale_gradients",
            "This is the path when every batch's gradient is taken at the parameters that began "
            "the epoch. Each step moves the parameters, and the next gradient belongs at the new "
            "ones.",
            gradients_at_epoch_start,
        ),
    ),
    alternatives=(
        lambda *case: sgd(*case, gradient=row_by_row),
        lambda *case: list(sgd(*case, batches=lambda n, size, rng: cut(rng.permutation(n), size))),
    ),
)

EXERCISES = (
    FINITE_DIFFERENCES,
    DESCENT_PATH,
    MOMENTUM_PATH,
    SHUFFLED_BATCHES,
    COST_GRADIENT,
    RATE_LIMIT,
    LOGISTIC_SGD,
)
