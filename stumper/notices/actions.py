from collections.abc import Iterable

from django.db import transaction
from django.urls import reverse

from stumper.accounts.models import Benchmark, User
from stumper.notices.models import Frequency, MailSetting, Notice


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
    An urgent notice is mailed at once, whatever the person's setting.
    """
    path = reverse(route, args=[benchmark.slug, *arguments])
    frequencies = dict.fromkeys(user_ids, Frequency.AT_ONCE)
    if not is_urgent:
        for setting in MailSetting.objects.filter(user__in=frequencies):
            frequencies[setting.user_id] = Frequency(setting.frequency)
    Notice.objects.bulk_create(
        Notice(
            user_id=pk,
            benchmark=benchmark,
            text=" ".join(text.split()),
            path=path,
            is_urgent=is_urgent,
            mail_due_at=frequency.next_mail(),
        )
        for pk, frequency in frequencies.items()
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
