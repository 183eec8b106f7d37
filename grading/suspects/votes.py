"""One vote for each model on each question, however often it was run."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
from django.db.models import F, QuerySet

from curation.models import Question, Revision
from grading.models import Run
from grading.suspects.signals import RIGHT, UNSCORED, WRONG, Marks, Said
from stumper.inference.models import Attempt


@dataclass(frozen=True)
class Votes:
    revision_ids: list[int]  # The current revision of each row's question.
    marks: Marks
    wrong_answers: dict[int, dict[int, str]]  # By row and column.
    choices: dict[int, list[str]]  # By revision.

    def said(self, row: int) -> Said:
        return Said(self.wrong_answers[row], self.choices.get(self.revision_ids[row], ()))


def model_name(model_id: str) -> str:
    """The same for every setting of a model, and for every provider that serves it."""
    return model_id.casefold().rpartition("/")[2]


def votes_in(runs: QuerySet[Run], questions: QuerySet[Question]) -> Votes:
    """From attempts at the text and key that the questions have now."""
    columns: dict[str, int] = {}
    column_of = {
        job: columns.setdefault(model_name(name), len(columns))
        for job, name in runs.order_by("pk").values_list("job", "job__model__model_id")
    }
    standing = Revision.objects.filter(
        question__in=questions,
        prompt_hash=F("question__current__prompt_hash"),
        key_hash=F("question__current__key_hash"),
    )
    current = dict(standing.values_list("pk", "question__current"))
    row_of = {pk: row for row, pk in enumerate(sorted(set(current.values())))}
    marks = np.full((len(row_of), len(columns)), UNSCORED, np.int8)
    wrong_answers: dict[int, dict[int, str]] = defaultdict(dict)
    for column, jobs in groupby(sorted(column_of.items(), key=itemgetter(1)), itemgetter(1)):
        scored = Attempt.objects.filter(job__in=[job for job, _ in jobs], correct__isnull=False)
        fields = ("problem", "reply", "correct", "answer")
        # A reply that several runs share counts once, as the newest of them marked it.
        replies: dict[int, dict[int, str | None]] = defaultdict(dict)
        for problem, reply, correct, answer in (
            scored.order_by("pk").values_list(*fields).iterator(5000)
        ):
            if problem in current:
                replies[row_of[current[problem]]][reply] = None if correct else answer
        for row, given in replies.items():
            wrong = [answer for answer in given.values() if answer is not None]
            marks[row, column] = WRONG if 2 * len(wrong) > len(given) else RIGHT
            if wrong:
                usual = wrong[0] if len(wrong) == 1 else Counter(wrong).most_common(1)[0][0]
                wrong_answers[row][column] = usual
    choices = dict(standing.exclude(choices=[]).values_list("pk", "choices"))
    return Votes(list(row_of), marks, wrong_answers, choices)
