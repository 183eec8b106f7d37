from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from curation.models import Assignment
from reviewers.access.pool import STATE_OF_ROUND
from reviewers.allocation import Allocation
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.notices.actions import notify


@transaction.atomic
def assign_in_bulk(
    *, actor: User, benchmark: Benchmark, round_number: int, pairs: Sequence[tuple[int, int]]
) -> int:
    """Make every one of these (revision, reviewer) assignments, or none."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    in_round = benchmark.questions.filter(state=STATE_OF_ROUND[round_number])
    held = set(in_round.select_for_update(no_key=True).values_list("current", flat=True))
    allocation = Allocation(actor, benchmark, round_number)
    for revision_id, reviewer_id in pairs:
        if revision_id not in held or not allocation.allows(revision_id, reviewer_id):
            raise InputError("Nothing was assigned: the round has moved on since the preview.")
        allocation.add(revision_id, reviewer_id)

    shown = Assignment.objects.filter(revision__question__in=in_round, is_key_hidden=False)
    informed = set(shown.values_list("revision__question", "reviewer"))
    organisers = organiser_ids(benchmark)
    Assignment.objects.bulk_create(
        Assignment(
            revision_id=revision_id,
            reviewer_id=pk,
            round=round_number,
            is_key_hidden=allocation.policy.solves_first
            and pk not in organisers
            and (allocation.vacancies[revision_id].question_id, pk) not in informed,
        )
        for revision_id, pk in pairs
    )
    counts = Counter(pk for _, pk in pairs)
    for count in set(counts.values()):
        text = f"New questions for you to review in round {round_number}: {count}."
        notify([pk for pk in counts if counts[pk] == count], benchmark, text, "review-queue")
    record(actor, "questions.assigned", benchmark, round=round_number, assignments=len(pairs))
    return len(pairs)
