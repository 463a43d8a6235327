"""Where a wrong answer is told to look, and in which words."""

import json
from pathlib import Path

import pytest

ANSWERS = Path(__file__).parents[2] / "benchmarks" / "answers"
LABELLED = {
    answer["id"]: answer
    for number in ("", "-3", "-5", *(f"-{n}" for n in range(8, 18)))
    for answer in json.loads((ANSWERS / f"development{number}.json").read_bytes())
}


def notes(verdict):
    return " ".join(verdict.diagnosis["notes"])


def marked(verdict):
    return [row["number"] for row in verdict.diagnosis["listing"] if row["marked"]]


@pytest.fixture
def labelled(check):
    return lambda name: check(LABELLED[name]["exercise"], LABELLED[name]["code"])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("01-mean_squared_error-w1", "Changing one number on line 4"),
        ("01-mean_squared_error-w2", "Changing one operator on line 6"),
        ("02-logit-w2", "Look at its brackets"),
        ("03-cheapest_threshold-w1", "A step is missing after line 8"),
        ("05-forward_step-w1", "Changing one word on line 7"),
        ("06-perceptron_pass-w2", "Moving line 10"),
        ("10-TanhLayer-w2", "`local` is the first value that goes wrong"),
        ("16-best_split-w2", "line 8"),
        ("04-standardise-a1", "Changing one part of line 5"),  # an exact test of a rounded number
        ("04-dummy_code-a1", "Changing one part of line 3"),  # the wrong end cut off
        ("17-capstone-b9", "The first `inf` or `nan` is made on line 7"),
        ("12-entropy-b16", "there may be more than one slip. Start with line 10"),
        ("16-trees-b1", "line 8"),  # an edit of line 7 works too, by spoiling a right value
        ("10-TanhLayer-d1", "Adding something to line 9"),  # not where the input is only kept
        ("14-loaded_die-d1", "Adding something to line 3"),  # not where the faces are used
        ("19-leaves_kept-d1", "Changing one part of line 5"),  # a rule for ties
        ("05-k_fold_indices-d1", "Changing one part of line 3"),  # one list, many times over
        ("10-nll-i1", "Adding something to line 5"),  # not where the results are listed
        ("11-descend_and_rewind-j2", "Changing one part of line 10"),  # the view, not the update
        ("02-logit-t2", "line 4"),  # where a tiny constant is used
        ("15-deviance-j2", "A number becomes too small to hold on line 4"),
        ("19-average_response-y2", "Start with line 3. Right solutions compute"),
        ("08-multinomial_gradient-i3", "compute the values that line 3 uses"),  # it stops short
        ("09-backtracking_path-u3", "Changing one word on line 10"),  # `if` for `while`
        ("20-tape_deltas-k3", "Adding something to line 4"),  # a loop that should run backwards
        ("05-fit_ridge-p3", "Adding something to line 4"),  # not `eye` for a vector of ones
        ("19-boost_logits-s2", "Changing one part of line 10"),  # the stale one of two twins
        ("08-huber_loss-m1", "line 6"),  # line 3 would do too, but its value is right
        ("05-k_fold_indices-l1", "line 4. It calls a function that goes with this mistake"),
        ("06-count_parameters-c3", "line 3: after one change there, your results are those of"),
        ("07-relu_and_derivative-c3", "Changing one part of line 2"),  # one array, two names
        ("14-solve_multiplier-n3", "Changing one number on line 6"),  # a range with one side
        ("18-one_se_penalty-z2", "Changing one part of line 7"),  # the last, for the largest
        ("13-fit_by_kl-c2", "Changing one part of line 4"),  # the least of pairs breaks ties
        ("14-dual_curvature-z3", "Changing one part of line 5"),  # `.T` does nothing to a vector
        ("10-DenseLayer-z2", "Starting line 16 afresh on each call"),
        ("11-dropout-z4", "The random numbers of line 2 do not come from the generator"),
        ("04-impute-p3", "Nothing equals `nan`"),
        ("04-impute-z4", "An argument is first changed on line 6"),  # and the result is wrong
        ("08-partial_label_loss-z1", "too small to hold on line 2"),  # in an array
        ("14-fill_table-n2", "The loop always stops on its first turn, because of line 9"),
        ("12-histogram_entropy-z1", "line 4, the only line that is not in the code that you were"),
        ("02-for_new_share-c2", "line 2"),  # line 3 would do, but line 2 has gone astray already
        ("10-TanhLayer-m2", "Adding something to line 8"),  # line 7 is right as far as it goes
        ("01-fit_line-g2", "line 6"),  # the centred values are right
        ("02-after_evidence-g3", "line 3"),  # and so are the odds
        ("05-fit_ridge-g3", "line 4"),  # and a vector of the penalised
        ("20-run_tape-g4", "line 4"),  # not the next line, which raises
        ("14-fill_table-c2", "stops on its first turn, because of line 6"),  # not a line to move
        ("12-histogram_entropy-f2", "line 6"),  # not where `left` and `right` are named
        ("09-shuffled_batches-f3", "Adding something to line 10"),  # an empty list is appended
        ("13-fit_by_kl-f2", "Adding something to line 10"),  # a position among other results
        ("05-backward_step-t3", "Adding something to line 5"),  # a copy before the loop is no use
        ("16-bootstrap_sample-x3", "line 4 do not come from the generator"),  # fails by chance
    ],
)
def test_a_slip_gets_the_line_that_a_tutor_would_point_to(labelled, name, words):
    verdict = labelled(name)
    assert verdict.line in LABELLED[name]["lines"] and marked(verdict) == [verdict.line]
    assert verdict.source == LABELLED[name]["code"].split("\n")[verdict.line - 1].strip()
    assert words in notes(verdict)


@pytest.mark.parametrize(
    ("name", "lines", "words"),
    [
        ("13-fit_by_kl-w1", [4, 5], "A step is missing between line 4 and line 5"),
        ("01-fit_least_squares-f1", [1, 3], "A step is missing between line 1 and line 3"),
        ("05-forward_step-f1", [4, 5], "A step is missing between line 4 and line 5"),
        ("13-jensen_shannon-j1", [4, 8], "made on line 8, in spite of the test on line 4"),
        ("03-log_likelihood-d2", [9, 11], "mixed up between line 9 and line 11"),
        ("04-merge_rare-d2", [10, 11], "more than one slip"),  # the results are words
        ("01-fit_line-d2", [8, 11], "more than one slip"),  # a line copied from its twin
        ("18-group_threshold-y3", [2, 5], "more than one slip"),  # a step that finishes line 2
        ("16-shuffle_importance-y2", [5, 10], "every case passes with or without it"),
        ("20-push_forward-y3", [2, 9], "changed on line 9, under the second name that line 2"),
    ],
)
def test_both_lines_are_marked_when_two_are_in_question(labelled, name, lines, words):
    verdict = labelled(name)
    assert verdict.line in LABELLED[name]["lines"] and marked(verdict) == lines
    assert words in notes(verdict)


def test_a_caret_for_a_power_is_one_slip(check):
    verdict = check(
        "tanh_derivative", "def tanh_derivative(z):\n    t = np.tanh(z)\n    return 1 - t^2"
    )
    assert "Changing one operator on line 3" in notes(verdict) and not verdict.mistakes


def test_a_repair_that_only_hides_a_nan_does_not_take_the_blame(check):
    code = "def entropy(p):\n    terms = p * np.log(p)\n    return -np.sum(terms)"
    assert check("entropy", code).line == 2


def test_a_value_is_compared_on_the_input_that_is_shown(check):
    verdict = check(
        "mean_squared_error",
        """
        def mean_squared_error(y, prediction):
            residual = y + prediction
            return np.mean(residual**2)
        """,
    )
    y, prediction = (json.loads(text) for _, text in verdict.evidence.inputs)
    got = [a + b for a, b in zip(y, prediction)]
    wanted = [a - b for a, b in zip(y, prediction)]
    assert f"it is `{got}` here, and should be `{wanted}`" in notes(verdict)


def test_two_slips_point_to_the_first_and_list_both_names(labelled):
    verdict = labelled("08-huber_loss-w2")
    assert (verdict.line, marked(verdict)) == (3, [3, 4])
    assert "more than one slip" in notes(verdict)
    assert len(verdict.mistakes) == 2 and verdict.mistake == verdict.mistakes[0]


def test_where_the_first_of_two_slips_could_be_on_either_line_the_other_is_shown_first(labelled):
    verdict = labelled("19-newton_leaves-y3")
    assert (verdict.line, marked(verdict)) == (11, [2, 5, 11])
    assert "There is more than one slip. Start with line 11" in notes(verdict)
    assert "with another on line 2 or on line 5, makes every case pass" in notes(verdict)


def test_a_missing_step_is_placed_between_two_lines(check):
    verdict = check(
        "fit_ridge",
        """
        def fit_ridge(design, y, l2):
            penalty = l2 * np.eye(design.shape[1])
            left = design.T @ design + penalty
            return np.linalg.solve(left, design.T @ y)
        """,
    )
    assert "A step is missing between line 2 and line 3" in notes(verdict)


HELPER = "def one_plus(v):\n    total = 1 - v\n    return total"
CALLER = "def sigmoid(z):\n    e = np.exp(-z)\n    return 1 / one_plus(e)"


def test_a_constant_beside_the_answer_can_hold_the_slip(check):
    verdict = check("odds", "ONE = 2\ndef odds(p):\n    rest = ONE - p\n    return p / rest")
    assert "Changing one number on line 1" in notes(verdict)


def test_a_line_that_only_converts_the_input_is_not_blamed(check):
    code = "def sigmoid(z):\n    z = np.asarray(z, dtype=float)\n    return 1 / (1 + np.exp(z))"
    assert marked(check("sigmoid", code)) == [3]


def test_of_two_lines_that_would_do_equally_both_are_marked_and_neither_is_chosen(check):
    code = "def entropy(p):\n    p = p[p > 0]\n    terms = p * np.log(p)\n    return terms.sum()"
    verdict = check("entropy", code)
    assert (verdict.line, verdict.source, marked(verdict)) == (None, None, [3, 4])
    assert "A change on line 3 or on line 4 makes every case pass" in notes(verdict)


@pytest.mark.parametrize(
    ("name", "lines"),
    [("15-aic-c3", [3, 4]), ("12-surprisal-g2", [3, 4])],
)
def test_where_only_a_variables_name_could_choose_its_line_or_its_use_both_are_marked(
    labelled, name, lines
):
    verdict = labelled(name)
    assert (verdict.line, marked(verdict)) == (None, lines)


def test_a_whole_step_of_a_right_solution_is_not_blamed_alone_for_what_the_next_line_lacks(check):
    code = LABELLED["10-Swish-c2"]["code"] + "\nfrom mlcore.activations import sigmoid"
    verdict = check("Swish", code)
    assert (verdict.line, marked(verdict)) == (None, [15, 16])


def test_a_message_for_one_of_two_slips_says_that_it_is_about_half_mended_code(labelled):
    verdict = labelled("20-linear_rule-f4")
    assert "Mend just one of the two slips, and you may be told: Your two shares" in notes(verdict)


def test_one_known_mistake_on_two_lines_is_not_called_two_slips(check):
    code = """
        def fit_to_averages(x, mean_y, counts):
            mx = np.mean(x)
            my = np.mean(mean_y)
            slope = np.sum(counts * (x - mx) * (mean_y - my)) / np.sum(counts * (x - mx) ** 2)
            return my - slope * mx, slope
    """
    verdict = check("fit_to_averages", code)
    assert (verdict.mistake, marked(verdict)) == ("plain_means", [2, 3])
    assert "changing both" in notes(verdict) and "more than one" not in notes(verdict)


@pytest.mark.parametrize(
    "name",
    [
        "12-joint_entropy-j1",  # two edits pass, by making one term vanish
        "14-fill_table-v1",  # a start that is nearly the result needs only one round
        "14-fill_table-j3",  # moving a whole loop passes
        "19-poisson_leaves-k2",  # a test that never holds passes
        "05-simplest_best-l2",  # the known mistake computes line 3's value, harmlessly
        "14-exponential_fit-n3",  # a `return` that only lists its variables
        "14-fill_table-n3",  # a loop that never settles is nearer at some other turn
        "06-absorb_scaling-c3",  # returning the old bias is a known mistake
        "04-standardise-z2",  # right values in the blank array would show through
        "08-huber_loss-z4",  # an unusual edit passes, by spoiling a right value
        "16-best_grouping_gain-z4",  # changing a right line helps a little
        "15-deviance-z4",  # moving a line out of its `if` is taking the `if` away
        "09-rate_limit-g3",  # another matrix would have the right number on its diagonal
        "17-out_of_fold-c3",  # an edit helps a little, after the line that went wrong
        "18-best_weight-s3",  # the line before stops short
        "06-count_parameters-g3",  # the known mistake counts the weights rightly
    ],
)
def test_a_repair_by_a_detour_gives_no_false_lead(labelled, name):
    assert set(marked(labelled(name))) <= set(LABELLED[name]["lines"])


def test_a_variable_that_needs_a_new_name_is_one_slip_and_gets_no_mistakes_name(check):
    code = """
        def after_evidence(q, ratios):
            current, probabilities = odds(q), []
            for ratio in ratios:
                current = current * ratio
                current = current / (1 + current)
                probabilities.append(current)
            return probabilities
    """
    verdict = check("after_evidence", code)
    assert (marked(verdict), verdict.mistakes) == ([5, 6], ())
    assert "more than one" not in notes(verdict)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (
            "staged_sums",
            """
            def staged_sums(start, stumps, x):
                each = [start + np.where(x <= s[0], s[1], s[2]) for s in stumps]
                return np.cumsum(each, axis=0)
            """,
        ),
        (
            "forecast_error",
            """
            def forecast_error(design, y, n_first, ahead):
                errors = []
                for n in range(n_first, len(y) - ahead):
                    theta = np.linalg.lstsq(design[:n], y[:n])[0]
                    t = n + ahead
                    errors.append((y[t] - design[t] @ theta) ** 2)
                return np.mean(errors)
            """,
        ),
    ],
)
def test_a_term_in_the_wrong_place_or_a_shifted_counter_is_one_slip(check, name, code):
    verdict = check(name, code)
    assert "changing both" in notes(verdict) and "more than one" not in notes(verdict)
    assert verdict.mistakes == ()


def test_a_variable_is_not_told_to_hold_the_value_of_a_later_step(check):
    code = """
        def cheapest_threshold(y, q, false_positive_cost, false_negative_cost):
            thresholds = sorted(set(q) | {1.0}, reverse=True)
            def price(t):
                return total_cost(y, q, t, false_negative_cost, false_positive_cost)
            return min(thresholds, key=price)
    """
    verdict = check("cheapest_threshold", code)
    assert verdict.line == 2 and "should be" not in notes(verdict)


def test_a_size_that_is_good_enough_only_the_second_time_is_among_the_cases(labelled):
    assert labelled("05-simplest_best-t3").status == "failed"


def test_an_argument_that_is_changed_gets_the_line_that_changes_it(check):
    code = """
        def mlp_forward(X, weights, biases):
            h = X
            W, b = weights.pop(), biases.pop()
            for hidden_W, hidden_b in zip(weights, biases):
                h = np.tanh(h @ hidden_W + hidden_b)
            return h @ W + b
    """
    assert "An argument is first changed on line 3" in notes(check("mlp_forward", code))


def test_the_none_of_a_sort_in_place_is_pointed_to_beside_other_slips(check):
    code = """
        def lock_away(y, order, one_in):
            chosen = np.cbrt(np.sin(order))
            return chosen.sort()
    """
    verdict = check("lock_away", code)
    assert verdict.line == 3 and "the value that it gives is `None`" in notes(verdict)


def test_a_harmless_change_to_code_with_a_bug_to_find_is_not_pointed_to(labelled):
    verdict = labelled("05-one_standard_error_rule-z1")
    assert (verdict.flags, verdict.line) == (("bug_remains",), None)


def test_a_generator_that_is_made_from_the_one_handed_in_is_not_blamed(check):
    code = """
        def dropout(x, drop_rate, rng):
            own = np.random.default_rng(rng)
            return np.cbrt(np.sin(x)) * own.random(x.shape)
    """
    assert "do not come from" not in notes(check("dropout", code))


def test_a_helper_is_followed(check):
    assert check("sigmoid", f"{HELPER}\n{CALLER}").line == 2


def test_a_helper_in_another_cell_is_named_and_the_line_is_that_of_its_call(check):
    verdict = check("sigmoid", HELPER, CALLER)
    assert (verdict.line, verdict.source) == (3, "return 1 / one_plus(e)")
    assert "line 2 of the cell that defines `one_plus`" in notes(verdict)
    assert [r["text"] for r in verdict.diagnosis["listing"] if r["marked"]] == ["    total = 1 - v"]


def test_an_exception_is_traced_to_its_cause(check):
    code = (
        "def predict(X, theta):\n    w = theta[2:]\n    total = X @ w\n    return theta[0] + total"
    )
    verdict = check("predict", code)
    assert (verdict.status, verdict.line) == ("error", 2) and "Line 3" in verdict.advice


def test_a_ready_made_function_gets_its_line(check):
    code = "from scipy.special import expit\ndef sigmoid(z):\n    q = expit(z)\n    return q"
    assert (check("sigmoid", code).mistake, check("sigmoid", code).line) == ("library_call", 3)


def test_code_that_no_small_change_mends_gets_no_line(check):
    code = "def odds(p):\n    a = np.sin(p)\n    b = np.cos(7 * a)\n    return np.cbrt(a * b)"
    verdict = check("odds", code)
    assert verdict.line is None and marked(verdict) == [] and len(verdict.diagnosis["listing"]) == 4


def test_the_repair_is_never_shown(labelled):
    assert "sqrt" not in json.dumps(labelled("04-standardise-w1").diagnosis)


def test_a_seed_gives_the_same_words_and_the_mark_is_untouched(check):
    answer = LABELLED["06-count_parameters-w2"]
    first, second = (check(answer["exercise"], answer["code"], seed=5) for _ in range(2))
    plain = check(answer["exercise"], answer["code"], seed=5, diagnose=False)
    assert first == second and (first.status, first.points) == (plain.status, plain.points)


def test_a_softmax_that_returns_inside_its_loop_is_not_told_about_totals(labelled):
    verdict = labelled("08-softmax-w2")
    assert (verdict.line, verdict.mistake) == (8, None) and "own total" not in verdict.message


def test_a_best_split_is_not_named_from_one_input(labelled):
    assert labelled("16-best_split-w2").mistake is None


def test_code_with_no_reduction_hears_nothing_of_axes(check):
    verdict = check("odds", "def odds(p):\n    return [p / (1 - p)]")
    assert verdict.mistake == "wrong_shape" and "axis" not in verdict.message + notes(verdict)


def test_answers_that_behave_alike_share_a_digest(check):
    def digest(body):
        return check("odds", f"def odds(p):\n    return {body}", diagnose=False).diagnosis[
            "behaviour"
        ]

    assert digest("3 * p") == digest("p + p + p") != digest("4 * p")


LAYER = """
class TanhLayer:
    def {forward}(self, z):
        {stored} = np.{tanh}(z)
        return np.tanh(z)
    def backward(self, delta):
        return delta * (1 - {read} ** 2)
"""
RIGHTLY = {"forward": "forward", "stored": "self.output", "tanh": "tanh", "read": "self.output"}


@pytest.mark.parametrize(
    ("slip", "line", "words"),
    [
        ({"forward": "foward"}, 2, "called `foward`. Did you mean `forward`?"),
        ({"tanh": "tanhh"}, 3, "Did you mean `tanh`?"),
        ({"stored": "output"}, 3, "`output` is set without `self.`"),
        ({"read": "output"}, 6, "it is written `self.output`"),
        ({"read": "self.ouput"}, 6, "Did you mean `self.output`"),
        ({"read": "dleta"}, 6, "Did you mean `delta`?"),
    ],
)
def test_a_misspelt_name_gets_its_line_and_the_nearest_name(check, slip, line, words):
    verdict = check("TanhLayer", LAYER.format(**RIGHTLY | slip))
    assert verdict.line == line and words in verdict.advice
    assert "a cell defines or imports" not in verdict.advice


def test_a_misspelt_answer_is_found_and_a_neighbouring_exercise_is_not(check):
    verdict = check("rate_limit", "# my answer\ndef rate_limt(design):\n    return 1")
    assert (verdict.status, verdict.line) == ("not_attempted", 2)
    assert "Did you mean `rate_limit`?" in verdict.advice
    assert check("log_likelihood", "def log_likelihood_gradient(a, b, c):\n    pass").line is None
