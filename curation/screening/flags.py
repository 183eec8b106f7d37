"""What the author and reviewers should know about a screening. No flag decides anything."""

from collections.abc import Sequence
from textwrap import shorten

from curation.models import Screening
from curation.screening.agreement import Answer, agreement_against_key, are_same
from curation.screening.tries import tries_before
from stumper.inference.models import Attempt

TITLES = {
    "suspect_key": "Suspect key",
    "key_changed": "Key changed",
    "key_against_rationale": "Key and rationale differ",
    "searchable": "Searchable",
}


def flags_of(screening: Screening, attempts: Sequence[Attempt]) -> dict[str, str]:
    marked = [attempt for attempt in attempts if attempt.answer and attempt.correct is not None]
    panel = [attempt for attempt in marked if screening.is_panel_job(attempt.job_id)]
    flags = {
        "suspect_key": _suspect_key(screening, panel),
        "key_changed": _key_changed(screening, panel),
    }
    for attempt in marked:
        if attempt.job_id == screening.key_job_id and not attempt.correct:
            flags["key_against_rationale"] = (
                f"As {attempt.job.model} reads it, the rationale leads to "
                f"{_quoted(attempt.answer)} and not to the key. Check both."
            )
        if attempt.job_id == screening.search_job_id and attempt.correct:
            flags["searchable"] = (
                f"{attempt.job.model} got this right with web search, where the panel was "
                "stumped. The answer may be on the web."
            )
    return {kind: message for kind, message in flags.items() if message}


def _quoted(answer: str) -> str:
    return f"“{answer if len(answer) < 200 else shorten(answer, 200, placeholder='…')}”"


def _suspect_key(screening: Screening, panel: Sequence[Attempt]) -> str:
    # Two settings of one model are one witness.
    answers = [Answer(a.job.model.model_id, a.answer, bool(a.correct)) for a in panel]
    choices = screening.revision.choices
    if not (found := agreement_against_key(answers, choices)):
        return ""
    otherwise = "they share a mistake" + (", or met by chance" if choices else "")
    return (
        f"{found.agreeing} of {found.answering} models agree on {_quoted(found.answer)}, which is "
        f"not the key. Either the key is wrong or {otherwise}."
    )


def _key_changed(screening: Screening, panel: Sequence[Attempt]) -> str:
    """An answer that an earlier key called right is called wrong now."""
    now = screening.revision
    wrong = {attempt.answer for attempt in panel if not attempt.correct}
    if screening.is_report or not wrong:
        return ""
    # Another person's key is not this author's to learn.
    own = tries_before(screening).filter(revision__question__author=now.question.author_id)
    once_right = Attempt.objects.filter(
        problem__in=set(own.values_list("revision", flat=True)),
        job__purpose=panel[0].job.purpose,
        correct=True,
    ).exclude(problem__key_hash=now.key_hash)
    for answer, choices in once_right.order_by("pk").values_list("answer", "problem__choices"):
        is_comparable = [c.casefold().split() for c in choices] == [
            c.casefold().split() for c in now.choices
        ]
        if is_comparable and any(are_same(answer, given, choices) for given in wrong):
            return (
                f"A model answered {_quoted(answer)}, which an earlier key counted as right. "
                "The key has since been changed, and that answer now counts as wrong."
            )
    return ""
