"""The half of diagnosis that runs beside the judge. It never changes a status or a mark."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from workbook.checking.exercise import Exercise
from workbook.checking.judging import GENERAL_MISTAKES, answer_key
from workbook.checking.plain import to_plain
from workbook.checking.stored import StoredExercise
from workbook.checking.verdict import Evidence, Verdict
from workbook.diagnosis.likeness import misnamed
from workbook.diagnosis.telling import EITHER, sentences

MOST_LINES, LONGEST_LINE, LONGEST_TEXT = 120, 300, 2_000
Ask = Callable[[int, dict[str, Any]], Any]


def explained(
    verdicts: dict[int, Verdict], lab: Sequence[Exercise], seed: int, cells: Sequence[str], ask: Ask
) -> dict[int, Verdict]:
    """The verdicts, by their places in the lab, with a diagnosis of each wrong answer.

    `ask(place, request)` calls `investigate` wherever that answer ran, and gives None on failure.
    """
    requests = {i: _request(v, seed) for i, v in verdicts.items() if _can_be_investigated(v)}
    private = [i for i in requests if isinstance(lab[i], StoredExercise)]
    findings = {i: ask(i, requests[i]) for i in requests if i not in private}
    # Code that has seen a private assignment's values could quote them. So its text is collected
    # first, and once they have been sent only line numbers are taken from it.
    for i in private:
        unknown = [None] * len(answer_key(lab[i], seed)[0])
        findings[i] = ask(i, requests[i] | {"wanted": unknown, "search": False})
    for i in private:
        reply = ask(i, requests[i] | {"wanted": to_plain(answer_key(lab[i], seed)[1])})
        if isinstance(findings[i], dict) and isinstance(reply, dict):
            findings[i]["lead"] = reply.get("lead")
    names = [exercise.name for exercise in lab]
    return {
        i: _with_findings(verdict, findings[i], lab[i])
        if i in findings
        else _with_spelling(verdict, cells, names)
        for i, verdict in verdicts.items()
    }


def _can_be_investigated(verdict: Verdict) -> bool:
    ran = verdict.diagnosis is not None or verdict.mistake == "library_call"
    return verdict.status == "timeout" or (verdict.status in ("failed", "error") and ran)


def _request(verdict: Verdict, seed: int) -> dict[str, Any]:
    failing = (verdict.diagnosis or {}).get("failing")
    return {"seed": seed, "mistake": verdict.mistake, "failing": failing, "search": True}


def _with_spelling(verdict: Verdict, cells: Sequence[str], names: list[str]) -> Verdict:
    unanswered = verdict.status == "not_attempted" and not verdict.flags
    if not unanswered or not (found := misnamed(verdict.name, cells, names)):
        return verdict
    other, line, source = found
    advice = (
        f"Line {line} of your cell defines `{other}`. Did you mean `{verdict.name}`? The check "
        "looks for exactly that name."
    )
    return verdict.but(advice=advice, line=line, source=source[:LONGEST_LINE])


def _with_findings(verdict: Verdict, findings: Any, exercise: Exercise) -> Verdict:
    """The learner's code ran beside the investigation, so a reply of any other form is dropped."""
    try:
        return _merged(verdict, findings, exercise)
    except (TypeError, ValueError, LookupError, AttributeError):
        return verdict


def _merged(verdict: Verdict, findings: dict[str, Any], exercise: Exercise) -> Verdict:
    code, lead = findings["code"], findings.get("lead")
    changes = _restated(findings.get("verdict", {}), exercise)
    marked = [tuple(place) for place in lead["places"]] if lead else []
    notes = sentences(lead, code) if lead else []
    notes += [
        f"Mend just one of the two slips, and you may be told: {m}"
        for m in findings.get("alone", [])
    ]
    notes += findings.get("notes", [])
    if lead and lead["kind"] != EITHER:
        cell, line = lead["places"][0]
        line = code[cell]["called_at"] if cell else line
        source = dict(code[0]["lines"])[line].strip()[:LONGEST_LINE] if line else None
        changes |= {"line": line and int(line), "source": source}
    before = verdict.diagnosis or {}
    diagnosis = before | {
        "notes": [*_texts(notes[:6]), *before.get("notes", [])],
        "listing": [
            {"number": int(n), "text": text[:LONGEST_LINE] + "", "marked": (cell, n) in marked}
            for cell in reversed(range(len(code)))
            for n, text in code[cell]["lines"][:MOST_LINES]
            if cell == 0 or cell in dict(marked)
        ],
        "printed": findings.get("printed", "")[:LONGEST_TEXT] + "",
        "variables": [
            {"line": int(row["line"]), **dict(zip(_COLUMNS, _texts(row[c] for c in _COLUMNS)))}
            for row in findings.get("variables", [])[:MOST_LINES]
        ],
    }
    return verdict.but(**changes, diagnosis=diagnosis)


_COLUMNS = ("name", "shape", "value")


def _restated(found: dict[str, Any], exercise: Exercise) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if "advice" in found:
        known = {mistake.id for mistake in exercise.mistakes} | GENERAL_MISTAKES
        changes["advice"] = _texts([found["advice"]])[0]
        changes["mistakes"] = tuple(name for name in found["mistakes"] if name in known)
    if shown := found.get("evidence"):
        inputs = tuple((name, text) for name, text in map(_texts, shown["inputs"][:MOST_LINES]))
        got, wanted = (shown[key] and _texts([shown[key]])[0] for key in ("got", "wanted"))
        changes["evidence"] = Evidence(inputs, got or None, wanted or None)
    return changes


def _texts(values: Iterable[Any]) -> list[str]:
    return [str(value)[:LONGEST_TEXT] for value in values]
