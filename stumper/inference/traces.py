"""Reading an attempt's conversations with the Python tool."""

from django.db.models import Q, QuerySet

from stumper.inference.models import Attempt, Trace


def traces_of(attempt: Attempt) -> QuerySet[Trace]:
    """Oldest first. A reused reply brings those of the attempt that paid for it."""
    owners = Q(attempt=attempt)
    if attempt.reply:
        owners |= Q(attempt=attempt.reply.attempt_id)
    return Trace.objects.filter(owners).order_by("pk").prefetch_related("turns__python_calls")
