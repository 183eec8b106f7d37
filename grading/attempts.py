"""Finding the attempts behind a figure."""

from collections.abc import Container
from typing import Any, NamedTuple

from django import forms
from django.db.models import F, Q, QuerySet

from grading.exports.traces import describe_trace
from grading.groups import DIMENSIONS
from grading.models import Run
from grading.results import IS_OPEN
from stumper.inference.models import Attempt, Call, Verdict
from stumper.inference.outcomes import Reason, Source, Stage
from stumper.inference.traces import traces_of

IS_HELD = IS_OPEN & Q(stage=Stage.DONE)
STATUSES = {
    "right": Q(correct=True),
    "wrong": Q(correct=False),
    "scored": Q(correct__isnull=False),
    "unscored": Q(correct=None),  # As the figures count them, so with those that are pending.
    "pending": Q(stage__lt=Stage.DONE),
    "held": IS_HELD,
}
ANSWERS = {"missing": Q(reason=Reason.NO_ANSWER) | IS_HELD & Q(answer="", reply__isnull=False)}
PYTHON_USES = {
    "ran": Q(reply__trace__python_successes__gt=0),
    "failed": Q(reply__trace__python_calls__gt=0, reply__trace__python_successes=0),
    "never": Q(reply__trace__python_calls=0),
}
SOURCES = {source.name.lower(): source for source in Source}
CONFIDENCES = {
    "stated": Q(correct__isnull=False, confidence__isnull=False),
    "missing": Q(correct__isnull=False, confidence=None),
}


class Chip(NamedTuple):
    name: str
    value: str
    label: str
    query_without: str


def _one_of(names: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(name, name) for name in names], required=False)


class AttemptFilter(forms.Form):
    status = _one_of(STATUSES)
    reason = _one_of(Reason.values)
    source = _one_of(SOURCES)
    confidence = _one_of(CONFIDENCES)
    answer = _one_of(ANSWERS)
    python = _one_of(PYTHON_USES)
    q = forms.CharField(required=False, max_length=200)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields |= {name: forms.CharField(required=False, strip=False) for name in DIMENSIONS}

    def chips(self, without: Container[str]) -> list[Chip]:
        """The filters in force, but for the search and the given statuses."""
        chips = []
        for name, value in self.cleaned_data.items():
            if value and name != "q" and not (name == "status" and value in without):
                rest = self.data.copy()  # type: ignore[attr-defined]
                del rest[name]
                rest.pop("page", None)
                words = Reason(value).label if name == "reason" else value
                chips.append(Chip(name, value, f"{name.capitalize()}: {words}", rest.urlencode()))
        return chips

    def attempts_of(self, run: Run) -> QuerySet[Attempt]:
        """In the release's order or, if filtered by confidence, the most confident first."""
        wanted = {name: value for name, value in self.cleaned_data.items() if value}
        attempts = run.job.attempts.filter(
            STATUSES.get(wanted.get("status", ""), Q()),
            CONFIDENCES.get(wanted.get("confidence", ""), Q()),
            ANSWERS.get(wanted.get("answer", ""), Q()),
            PYTHON_USES.get(wanted.get("python", ""), Q()),
        )
        if reason := wanted.get("reason"):
            attempts = attempts.filter(reason=reason, stage=Stage.DONE)
        if source := wanted.get("source"):
            attempts = attempts.filter(verdict__source=SOURCES[source])
        if words := wanted.get("q"):
            attempts = attempts.filter(
                Q(problem__text__icontains=words) | Q(problem__revision__question__uid=words)
            )
        for name in wanted.keys() & DIMENSIONS:
            labelled = attempts.alias(**{name: DIMENSIONS[name].expression})
            attempts = labelled.filter(**{name: wanted[name]})
        first = [F("confidence").desc()] if wanted.get("confidence") == "stated" else []
        related = ("problem__revision__question", "verdict")
        return attempts.select_related(*related).order_by(*first, "pk")


def verdicts_on(attempt: Attempt) -> QuerySet[Verdict]:
    """Every verdict on its reply and key, from any run, the newest first."""
    verdicts: QuerySet[Verdict] = Verdict.objects.filter(
        reply=attempt.reply_id, key_hash=attempt.problem.key_hash
    )
    return verdicts.select_related("judge__endpoint", "actor").order_by("-pk")


def calls_for(attempt: Attempt) -> QuerySet[Call]:
    """Its history, oldest first. A retry adds to it and removes nothing."""
    return attempt.calls.select_related("model__endpoint").order_by("pk")


def next_undecided(run: Run, after: Attempt) -> Attempt | None:
    waiting = run.job.attempts.filter(
        stage=Stage.DONE, reason__in=[Reason.UNDECIDED, Reason.JUDGE_FAILED]
    ).order_by("pk")
    return waiting.filter(pk__gt=after.pk).first() or waiting.first()


def describe_attempt(attempt: Attempt) -> dict[str, Any]:
    return {
        "id": attempt.pk,
        "question_id": attempt.problem.revision.question.uid,
        "repeat": attempt.repeat + 1,
        "status": attempt.status,
        "reason": attempt.reason or None,
        "key": attempt.problem.answer,
        "answer": attempt.answer or None,
        "confidence": attempt.confidence,
        "verdict_source": attempt.verdict and Source(attempt.verdict.source).name.lower(),
    }


def report_attempt(attempt: Attempt) -> dict[str, Any]:
    return {
        **describe_attempt(attempt),
        "question": attempt.problem.prompt,
        "response": attempt.reply and attempt.reply.text,
        "reasoning": attempt.reply and attempt.reply.reasoning,
        "error": attempt.error or None,
        "calls": [
            {
                "model": str(call.model),
                "failure": call.failure or None,
                "error": call.error or None,
                "seconds": call.seconds,
                "at": call.at.isoformat(),
            }
            for call in calls_for(attempt)
        ],
        "traces": [describe_trace(trace) for trace in traces_of(attempt)],
        "verdicts": [
            {
                "in_force": verdict.pk == attempt.verdict_id,
                "source": Source(verdict.source).name.lower(),
                "by": verdict.actor.name if verdict.actor else verdict.judge and str(verdict.judge),
                "correct": verdict.correct,
                "explanation": verdict.explanation,
                "at": verdict.at.isoformat(),
            }
            for verdict in verdicts_on(attempt)
        ],
    }
