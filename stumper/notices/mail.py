"""Mailing notices. The rows are the record of what is owed, so only committed notices go out."""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from stumper import background
from stumper.notices.models import Notice

logger = logging.getLogger(__name__)
THREAD_NAME = "stumper-mail"
DEFAULT_SITE_URL = "http://127.0.0.1:8000"
TIMEOUT_SECONDS = 20
SERVER_DOWN_PAUSE = timedelta(minutes=1)
# Doubles with each try. It is also a worker's hold on what it sends, so it must outlast a send.
FIRST_RETRY = timedelta(minutes=10)
MOST_TRIES = 10
MOST_LISTED = 50


def send_mail_in_background() -> None:
    """For a worker to call every few seconds. It never waits for the mail server."""
    if not background.is_running(THREAD_NAME) and _due().exists():
        background.start(THREAD_NAME, send_due_mail)


def send_due_mail() -> None:
    """Send each person one message with all their notices that are due."""
    try:
        with get_connection(timeout=TIMEOUT_SECONDS) as server:
            # After a failure the connection is in doubt, so the rest wait for the next call.
            while threading.main_thread().is_alive() and (notices := _claim()):
                if not _send(notices, server):
                    break
    except OSError as error:
        logger.warning("The mail server is unavailable, so mail waits: %s", error)
        _due().update(mail_due_at=timezone.now() + SERVER_DOWN_PAUSE)


def _due() -> QuerySet[Notice]:
    return Notice.objects.filter(mail_due_at__lte=timezone.now())


@transaction.atomic
def _claim() -> list[Notice]:
    """Take one person's due notices by setting their retry, which hides them from other workers."""
    free = _due().select_for_update(skip_locked=True, of=["self"])
    if not (first := free.order_by("mail_due_at").first()):
        return []
    notices = list(free.filter(user=first.user_id).select_related("user", "benchmark"))
    retry_at = timezone.now() + FIRST_RETRY * 2 ** min(notice.mail_tries for notice in notices)
    _rows(notices).update(mail_due_at=retry_at, mail_tries=F("mail_tries") + 1)
    return notices


def _send(notices: list[Notice], server: BaseEmailBackend) -> bool:
    user = notices[0].user
    try:
        if user.is_active:
            server.send_messages([_message(notices)])
    except (OSError, ValueError) as error:  # Django refuses a malformed address with ValueError.
        logger.warning("Mail to user %d was not accepted: %s", user.pk, error)
        _rows(notices).filter(mail_tries__gte=MOST_TRIES).update(mail_due_at=None)
        return False
    _rows(notices).update(mail_due_at=None)
    return True


def _message(notices: list[Notice]) -> EmailMessage:
    """Names and notices stay in the body. Headers hold only our own words and the address."""
    listed = sorted(notices, key=lambda notice: (not notice.is_urgent, notice.pk))[:MOST_LISTED]
    context = {
        "notices": listed,
        "more": len(notices) - len(listed),
        "site": settings.SITE_URL or DEFAULT_SITE_URL,
    }
    subject = "A new notice" if len(notices) == 1 else f"{len(notices)} new notices"
    return EmailMessage(
        subject=f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{subject}",
        body=render_to_string("notices/mail.txt", context),
        to=[notices[0].user.email],
        headers={"Auto-Submitted": "auto-generated"},  # Asks for no out-of-office replies.
    )


def _rows(notices: list[Notice]) -> QuerySet[Notice]:
    return Notice.objects.filter(pk__in=[notice.pk for notice in notices])
