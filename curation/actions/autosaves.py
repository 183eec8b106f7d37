"""Keeping text that is not a revision yet. No tab's text ever replaces another's."""

from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from curation.models import Autosave, Question
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError

MAX_AUTOSAVES = 100


@transaction.atomic
def keep_text(
    *,
    actor: User,
    benchmark: Benchmark,
    question: Question | None,
    values: dict[str, str],
    autosave: UUID,
    tab: UUID,
    seen: str,
) -> Autosave:
    """Write to `autosave` or, if another tab has since this one was opened, to a new one."""
    User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    kept = Autosave.objects.filter(pk=autosave).first()
    if kept is None or not _may_replace(kept, actor, tab, seen):
        if actor.autosaves.count() >= MAX_AUTOSAVES:
            raise InputError(f"You have {MAX_AUTOSAVES} unfinished texts. Discard some first.")
        kept = Autosave(pk=uuid4() if kept else autosave, user=actor)
    kept.benchmark, kept.question, kept.values = benchmark, question, values
    kept.tab, kept.saved_at = tab, timezone.now()
    kept.save()
    return kept


def discard_text(*, actor: User, autosave: UUID, tab: UUID, seen: str) -> None:
    kept = Autosave.objects.filter(pk=autosave).first()
    if kept and _may_replace(kept, actor, tab, seen):
        Autosave.objects.filter(pk=kept.pk, saved_at=kept.saved_at).delete()


def _may_replace(kept: Autosave, actor: User, tab: UUID, seen: str) -> bool:
    return kept.user_id == actor.pk and (kept.tab == tab or kept.version == seen)
