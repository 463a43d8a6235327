"""Lab 10's extension: two kinds of parameter that are used more than once."""

import numpy as np

from mlcore.activations import softmax
from mlcore.arrays import Array
from workbook.checking.exercise import Answer, Cases, Exercise, Mistake


def table_gradient(table: Array, words: Array, y: Array) -> Array:
    """Return the gradient of the mean negative log-likelihood in the table of scores."""
    n_rows, n_words = words.shape
    scores = table[words].mean(axis=1)
    q = np.exp(scores - scores.max(axis=1, keepdims=True))
    q /= q.sum(axis=1, keepdims=True)
    delta = (q - np.eye(table.shape[1])[y]) / n_rows
    gradient = np.zeros(table.shape)
    for place in range(n_words):
        gradient[words[:, place]] += delta / n_words
    return gradient


def counts_of(table: Array, words: Array) -> Array:
    return np.array([np.bincount(row, minlength=len(table)) for row in words])


def score_deltas(table: Array, words: Array, y: Array) -> Array:
    return (softmax(table[words].mean(axis=1)) - np.eye(table.shape[1])[y]) / len(y)


def as_a_dense_layer(table: Array, words: Array, y: Array) -> Array:
    return counts_of(table, words).T @ score_deltas(table, words, y) / words.shape[1]


def word_by_word(table: Array, words: Array, y: Array) -> Array:
    gradient = np.zeros(table.shape)
    np.add.at(gradient, words, score_deltas(table, words, y)[:, np.newaxis] / words.shape[1])
    return gradient


def messages(rng: np.random.Generator) -> Cases:
    yield np.zeros((3, 2)), np.array([[0, 1], [0, 2]]), np.array([1, 1])
    yield np.array([[1.0, 0.0], [0.0, 2.0]]), np.array([[1, 1, 0]]), np.array([0])
    yield np.array([[900.0, 0.0], [0.0, -900.0]]), np.array([[0], [1]]), np.array([1, 0])
    for n_known, n_classes, shape in [(5, 3, (4, 2)), (9, 4, (7, 3)), (6, 2, (8, 5))]:
        table = rng.normal(size=(n_known, n_classes))
        yield table, rng.integers(n_known, size=shape), rng.integers(n_classes, size=shape[0])


TABLE_GRADIENT = Exercise(
    "table_gradient(table, words, y)",
    section="Automatic differentiation",
    reference=as_a_dense_layer,
    buggy=table_gradient,
    cases=messages,
    points=2,
    hints=(
        "Compare the example's result with the right one, row by row. What is special about the "
        "word whose row is wrong?",
        "Try `a = np.zeros(2)` and then `a[[0, 0]] += 1`. Is `a[0]` what you expected?",
    ),
    mistakes=(
        Mistake(
            "once_a_message",
            "In your result a word counts once in a message, however often it occurs there. Every "
            "use should add to its gradient.",
            lambda t, w, y: (counts_of(t, w) > 0).T @ score_deltas(t, w, y) / w.shape[1],
        ),
        Mistake(
            "uses_averaged",
            "Each word's row is the mean over its uses. The chain rule adds them.",
            lambda t, w, y: (
                as_a_dense_layer(t, w, y) / np.maximum(counts_of(t, w).sum(axis=0), 1)[:, None]
            ),
        ),
        Mistake(
            "words_summed",
            "This is T times too large. The scores are a mean over T words, so each use of a word "
            "should get only its share of the message's delta.",
            lambda t, w, y: as_a_dense_layer(t, w, y) * w.shape[1],
        ),
        Mistake(
            "rows_summed",
            "This is N times too large. The cost is a mean over the N messages.",
            lambda t, w, y: as_a_dense_layer(t, w, y) * len(y),
        ),
    ),
    alternatives=(word_by_word, lambda t, w, y: word_by_word(t, w[::-1], y[::-1]).tolist()),
)


def states_of(W: Array, X: Array) -> list[Array]:
    states = [np.zeros(len(W), dtype=W.dtype)]
    for x in X:
        states.append(np.tanh(x + states[-1] @ W))
    return states


def through_time(
    back: Answer = np.transpose,
    slope: Answer = lambda h: 1 - h**2,
    lag: int = 1,
    wraps: bool = False,
) -> Answer:
    def gradient(W: Array, X: Array, delta: Array) -> Array:
        states, total = states_of(W, X), np.zeros(W.shape)
        if wraps:
            states[0] = states[-1]
        for t in range(len(X), 0, -1):
            delta = delta * slope(states[t])
            total += np.outer(states[t - lag], delta)
            delta = delta @ back(W)
        return total

    return gradient


def by_nudging(W: Array, X: Array, delta: Array) -> Array:
    """An imaginary nudge measures a slope without subtracting, and so without losing digits."""
    nudges = 1e-20j * np.eye(W.size).reshape(-1, *W.shape)
    return np.reshape([(states_of(W + n, X)[-1] @ delta).imag * 1e20 for n in nudges], W.shape)


def sequences(rng: np.random.Generator) -> Cases:
    yield np.array([[0.5]]), np.array([[1.0], [0.0], [0.0]]), np.array([1.0])
    yield np.array([[0.5, -1.0], [0.0, 1.0]]), np.array([[1.0, 2.0]]), np.array([1.0, -1.0])
    for n_steps, n_units in [(2, 3), (4, 2), (7, 4)]:
        W = rng.normal(0, 0.6, (n_units, n_units))
        yield W, rng.normal(0, 0.6, (n_steps, n_units)), rng.normal(size=n_units)


RECURRENT_GRADIENT = Exercise(
    "recurrent_gradient(W, X, delta)",
    section="Three rules",
    reference=through_time(),
    cases=sequences,
    points=3,
    hints=(
        "Draw the T steps as a chain of T dense layers, each followed by a tanh. What is unusual "
        "about their weights?",
        "Keep every state on the way forward. Going back, pass the delta through the tanh, add "
        "that step's gradient to a total, and pass the delta through the weights.",
    ),
    mistakes=(
        Mistake(
            "last_step_only",
            "This is the gradient from the last step alone. `W` is used at every step, and each "
            "use adds to it.",
            through_time(back=np.zeros_like),
        ),
        Mistake(
            "gradient_transposed",
            "This is the transpose of the gradient. As in `W`, a row belongs to a unit of the old "
            "state, and a column to a unit of the new one.",
            lambda W, X, delta: through_time()(W, X, delta).T,
        ),
        Mistake(
            "weights_not_transposed",
            "This is the result when the delta goes back through `W` and not its transpose.",
            through_time(back=np.asarray),
        ),
        Mistake(
            "new_state_for_old",
            "This pairs each step's delta with the state that the step produced. A weight's "
            "gradient needs the value that went into it.",
            through_time(lag=0),
        ),
        Mistake(
            "slope_missing",
            "This is the result when the delta passes each tanh unchanged. It needs the slope.",
            through_time(slope=np.ones_like),
        ),
        Mistake(
            "first_step_wraps_round",
            "This pairs the first step's delta with the last state, as happens when an index of "
            "-1 wraps round to the end of a list. The state that goes into the first step should "
            "be all zeros.",
            through_time(wraps=True),
        ),
    ),
    alternatives=(by_nudging, through_time(slope=lambda h: (1 - h) * (1 + h))),
)

EXERCISES = (TABLE_GRADIENT, RECURRENT_GRADIENT)
