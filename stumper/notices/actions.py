from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from stumper import bulk
from stumper.accounts.models import Benchmark, User
from stumper.lookups import look_up
from stumper.notices.models import Frequency, MailSetting, Notice

REPEAT_AFTER = timedelta(days=1)


class News(NamedTuple):
    user_ids: Iterable[int]
    text: str
    route: str
    arguments: Sequence[object] = ()


def notify(
    user_ids: Iterable[int],
    benchmark: Benchmark,
    text: str,
    route: str,
    *arguments: object,
    is_urgent: bool = False,
) -> None:
    """Tell people, if the caller's transaction commits, and lead them to a benchmark's page.

    `text` goes into e-mail, so it must hold nothing from a question, a review or a payout account.
    """
    notify_of_all(benchmark, [News(user_ids, text, route, arguments)], is_urgent=is_urgent)


def notify_once(user_ids: set[int], benchmark: Benchmark, text: str, route: str) -> None:
    """For a list that keeps growing: one unread notice stands for a day's additions."""
    since = timezone.now() - REPEAT_AFTER
    unread = Notice.objects.filter(
        user__in=user_ids, is_read=False, benchmark=benchmark, text=text, at__gt=since
    )
    notify(user_ids - set(unread.values_list("user", flat=True)), benchmark, text, route)


@transaction.atomic(savepoint=False)
def notify_of_all(benchmark: Benchmark, news: Iterable[News], *, is_urgent: bool = False) -> None:
    """An urgent notice is mailed at once, whatever the person's setting."""
    rows = [
        (pk, " ".join(text.split()), reverse(route, args=[benchmark.slug, *arguments]))
        for user_ids, text, route, arguments in news
        for pk in dict.fromkeys(user_ids)
    ]
    if not rows:
        return
    people = () if is_urgent else {row[0] for row in rows}
    chosen = dict(look_up(MailSetting, "user_id", "frequency", user_id=people))
    due_at = {
        each.value: connection.ops.adapt_datetimefield_value(each.next_mail()) for each in Frequency
    }
    bulk.insert(
        Notice,
        ("user", "text", "path", "mail_due_at"),
        [(*row, due_at[chosen.get(row[0], Frequency.AT_ONCE)]) for row in rows],
        benchmark=benchmark.pk,
        is_urgent=is_urgent,
    )


@transaction.atomic
def mark_read(*, actor: User, first: int, last: int) -> None:
    """The notices with ids from `first` to `last`. Once read, only urgent ones are still mailed."""
    unread = actor.notices.filter(is_read=False, pk__gte=first, pk__lte=last)
    unread.filter(is_urgent=False).update(is_read=True, mail_due_at=None)
    unread.update(is_read=True)


@transaction.atomic
def set_mail_frequency(*, actor: User, frequency: str) -> None:
    due_at = Frequency(frequency).next_mail()
    MailSetting.objects.update_or_create(user=actor, defaults={"frequency": frequency})
    owed = actor.notices.filter(is_urgent=False, mail_due_at__isnull=False)
    if due_at:
        owed = owed.filter(mail_tries=0)  # A worker may be sending the others at this moment.
    owed.update(mail_due_at=due_at)
