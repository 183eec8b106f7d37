from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404

from curation.access import questions_for
from curation.models import Question
from curation.models.screening import Dispute
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Attempt


def disputes_for(user: User, benchmark: Benchmark) -> QuerySet[Dispute]:
    visible = questions_for(user, benchmark).filter(pk=OuterRef("screening__revision__question"))
    disputes = Dispute.objects.filter(Exists(visible))
    return disputes.select_related("screening__revision", "attempt__job__model__endpoint")


def get_attempt_at(question: Question, pk: int) -> Attempt:
    attempts = Attempt.objects.filter(problem=question.current_id, job__screenings__isnull=False)
    return get_object_or_404(attempts, pk=pk)
