from collections.abc import Iterable

from django.urls import reverse

from stumper.accounts.models import Benchmark
from stumper.notices.models import Notice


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
    Notice.objects.bulk_create(
        Notice(user_id=pk, benchmark=benchmark, text=text, path=path, is_urgent=is_urgent)
        for pk in user_ids
    )
