"""Questions in every state, with the screenings, reviews, notices and events that led there."""

import json
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from django.db import connection

from benchmarks.site.cast import Cast
from benchmarks.site.replies import Owed, add_attempts
from curation import revisions
from curation.models import Assignment, Coauthor, ModelPolicy, Question, Screening, State
from curation.screening.plans import plan_of
from reviewers.models.reviews import Comment, Decision, Review
from stumper import bulk
from stumper.accounts.models import AuditEvent, Role
from stumper.batching import batches
from stumper.inference.models import Job
from stumper.inference.prompts import INSTRUCTIONS
from stumper.notices.models import Notice

S = State
SUBMITTED = (S.DRAFT, S.SCREENING, S.STUMPED, S.ROUND_1)
APPROVABLE = (*SUBMITTED, S.ROUND_2, S.AWAITING_APPROVAL)
# The states that a question has been through, and the per cent of questions that went that way.
PATHS: dict[tuple[State, ...], float] = {
    (S.DRAFT,): 4,
    (S.DRAFT, S.WITHDRAWN): 1,
    (S.DRAFT, S.SCREENING, S.TOO_EASY): 71,
    (S.DRAFT, S.SCREENING, S.INCONCLUSIVE): 1,
    SUBMITTED[:-1]: 1,
    SUBMITTED: 4,
    (*SUBMITTED, S.CHANGES_REQUESTED): 3,
    (*SUBMITTED, S.REJECTED): 7.5,
    APPROVABLE[:-1]: 1.5,
    APPROVABLE: 1,
    (*APPROVABLE, S.ACCEPTED): 5,
}
DAYS = 120


class Made(NamedTuple):
    pk: int
    revision: int
    wording: str
    author: int
    path: tuple[State, ...]
    at: object  # As the driver takes it.


def add_questions(cast: Cast, count: int) -> None:
    for numbers in batches(range(count)):
        made = _write(cast, numbers, count)
        _screen(cast, [each for each in made if S.SCREENING in each.path])
        _review(cast, [each for each in made if S.ROUND_1 in each.path])
        _log(cast, made)


def _write(cast: Cast, numbers: Sequence[int], count: int) -> list[Made]:
    draw = cast.draw
    new = [(f"q{n}", "", revisions.prepare(cast.writer.question())) for n in numbers]
    ids = revisions.add_questions(cast.benchmark, None, S.DRAFT.value, new)
    questions = dict(Question.objects.filter(current__in=ids).values_list("current", "pk"))
    edits = [(questions[pk], 2, each[2]) for pk, each in list(zip(ids, new, strict=True))[::10]]
    edited = dict(zip((edit[0] for edit in edits), revisions.add_revisions(edits), strict=True))
    made = []
    for number, first, (_, _, prepared) in zip(numbers, ids, new, strict=True):
        pk, path = questions[first], draw.choices([*PATHS], [*PATHS.values()])[0]
        at = connection.ops.adapt_datetimefield_value(
            cast.now - timedelta(days=DAYS * (1 - number / count))
        )
        author = cast.busy(Role.CONTRIBUTOR)
        made.append(Made(pk, edited.get(pk, first), prepared.prompt_hash, author, path, at))
    rows = [(each.author, each.path[-1].value, each.at, each.pk) for each in made]
    bulk.update(Question, ["author", "state", "changed_at"], rows)
    pairs = [(each, cast.busy(Role.CONTRIBUTOR)) for each in made[::20]]
    shared = [(each.pk, other) for each, other in pairs if other != each.author]
    bulk.insert(Coauthor, ["question", "user"], shared, share=30)
    return made


def _screen(cast: Cast, made: Sequence[Made]) -> None:
    ids = bulk.insert(
        Screening,
        ["revision", "wording", "outcome", "requested_by", "requested_at"],
        [(m.revision, m.wording, m.path[2].value, m.author, m.at) for m in made],
        benchmark=cast.benchmark.pk,
        policy=plan_of(ModelPolicy.of(cast.benchmark)),
        stages_started=2,
        summary="The panel has answered.",
    )
    asked = [
        (screening, model.pk, each.revision, correct)
        for screening, each in zip(ids, made, strict=True)
        for model, correct in zip(cast.panel, _marks(cast, each.path[2]), strict=False)
    ]
    jobs = bulk.insert(
        *(Job, ["model"], [row[1:2] for row in asked]),
        benchmark=cast.benchmark.pk,
        purpose=Job.Purpose.SCREENING,
        instructions=INSTRUCTIONS,
        judge=cast.judge.pk,
        state=Job.State.FINISHED.value,
        cost=0.02,
        dearest_call=0.02,
    )
    links = [(row[0], job) for job, row in zip(jobs, asked, strict=True)]
    bulk.insert(Screening.jobs.through, ["screening", "job"], links)
    add_attempts(cast, [Owed(job, *row[1:]) for job, row in zip(jobs, asked, strict=True)])


def _marks(cast: Cast, outcome: State) -> list[bool | None]:
    if outcome == S.TOO_EASY:
        return [True] if cast.draw.random() < 0.85 else [False, True, False]
    return [False, False, False if outcome == S.STUMPED else None]


def _review(cast: Cast, made: Sequence[Made]) -> None:
    draw, given, held = cast.draw, [], []
    for each in made:
        first = second = cast.busy(Role.REVIEWER)
        while second == first:
            second = cast.busy(Role.REVIEWER)
        scores = {S.REJECTED: (0,), S.CHANGES_REQUESTED: (1, 2)}.get(each.path[-1], (3, 4, 5))
        reviewers = [first, second]
        if each.path[-1] == S.ROUND_1:
            reviewers = reviewers[: draw.randrange(2)]
            held += [(each.revision, second)] * (draw.random() < 0.1)
        given += [(each.revision, pk, 1, each.at, draw.choice(scores)) for pk in reviewers]
        if S.AWAITING_APPROVAL in each.path:
            senior = cast.busy(Role.SENIOR_REVIEWER)
            given.append((each.revision, senior, 2, each.at, draw.randint(3, 6)))
    names = ["revision", "reviewer", "round", "assigned_at"]
    bulk.insert(Assignment, names[:2], held, round=1)
    ids = bulk.insert(Assignment, names, [row[:4] for row in given], status="scored")
    rows = [(pk, *row[3:], cast.writer.passage(300)) for pk, row in zip(ids, given, strict=True)]
    bulk.insert(Review, ["assignment", "at", "score", "feedback"], rows)
    comments = [(each.revision, each.author, cast.writer.passage(200)) for each in made[::4]]
    bulk.insert(Comment, ["revision", "writer", "text"], comments, voice=Comment.Voice.AUTHOR)
    accepted = [(each.revision, each.at) for each in made if each.path[-1] == S.ACCEPTED]
    states = {"before": S.AWAITING_APPROVAL.value, "outcome": S.ACCEPTED.value}
    bulk.insert(Decision, ["revision", "at"], accepted, decided_by=cast.organiser.pk, **states)


def _log(cast: Cast, made: Sequence[Made]) -> None:
    events: list[bulk.Row] = []
    notices = []
    for each in made:
        common = (f"question:{each.pk}", each.at)
        events.append((*common, each.author, "question.created", "{}"))
        for before, after in pairwise(each.path):
            actor = each.author if after in (S.SCREENING, S.ROUND_1, S.WITHDRAWN) else None
            detail = json.dumps({"before": before, "after": after})
            events.append((*common, actor, "question.moved", detail))
        path = f"/b/{cast.benchmark.slug}/questions/{each.pk}/"
        for state in each.path[2:]:
            text = f"Your question {each.pk} is now: {state.label.lower()}."
            notices.append((each.author, text, path, each.at, cast.draw.random() < 0.7))
    benchmark = cast.benchmark.pk
    bulk.insert(
        AuditEvent, ["subject", "at", "actor", "kind", "detail"], events, benchmark=benchmark
    )
    bulk.insert(Notice, ["user", "text", "path", "at", "is_read"], notices, benchmark=benchmark)
