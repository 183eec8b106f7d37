"""Finished attempts, each with its call and its verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.site.cast import Cast
from stumper import bulk
from stumper.inference.models import Attempt, Call, Problem, Verdict
from stumper.inference.outcomes import Reason, Source, Stage


class Owed(NamedTuple):
    job: int
    model: int
    problem: int
    correct: bool | None


def add_attempts(cast: Cast, owed: Sequence[Owed]) -> None:
    draw, problems = cast.draw, Problem.objects.filter(pk__in={each.problem for each in owed})
    keys = {pk: rest for pk, *rest in problems.values_list("pk", "answer", "key_hash")}
    failed = [(each.job, each.problem) for each in owed if each.correct is None]
    names = ["job", "problem"]
    bulk.insert(Attempt, names, failed, stage=Stage.DONE, reason=Reason.TRANSPORT.value)

    scored = [each for each in owed if each.correct is not None]
    ids = bulk.insert(Attempt, names, [(e.job, e.problem) for e in scored], stage=Stage.DONE)
    calls, verdicts, marks = [], [], []
    for pk, each in zip(ids, scored, strict=True):
        key, key_hash = keys[each.problem]
        wrong = draw.choice("ABCDEF".replace(key, "")) if key.isalpha() else f"{key}{pk % 97}"
        answer, confidence = key if each.correct else wrong, draw.randrange(30, 101)
        text = f"{cast.writer.passage(700)}\nAnswer: {answer}\nConfidence: {confidence}%"
        tokens = int(draw.lognormvariate(7, 1))
        calls.append((pk, each.model, text, tokens, tokens / 1e5, tokens / 60))
        is_judged = draw.random() < 0.3
        source = (Source.JUDGE.value, cast.judge.pk) if is_judged else (Source.RULE.value, None)
        verdicts.append((key_hash, each.correct, answer, *source))
        marks.append((answer, confidence, each.correct, pk))
    names = ["attempt", "model", "text", "completion_tokens", "cost", "seconds"]
    replies = bulk.insert(Call, names, calls, settings={}, input_tokens=300)
    names = ["reply", "key_hash", "correct", "answer", "source", "judge"]
    given = bulk.insert(Verdict, names, [(r, *v) for r, v in zip(replies, verdicts, strict=True)])
    bulk.update(
        Attempt,
        ["reply", "verdict", "answer", "confidence", "correct"],
        [(r, v, *mark) for r, v, mark in zip(replies, given, marks, strict=True)],
    )
