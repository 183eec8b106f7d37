import threading

import pytest
from django.db import transaction

from stumper.accounts.models import User
from stumper.notices import mail
from stumper.notices.actions import mark_read, notify, set_mail_frequency
from stumper.notices.mail import send_due_mail, send_mail_in_background
from stumper.notices.models import Notice
from tests.factories import make_user
from tests.racing import race


@pytest.fixture
def tell(benchmark, contributor):
    def tell(text="News", *people, **options):
        notify([each.pk for each in people or [contributor]], benchmark, text, "prizes", **options)

    return tell


def sent(mailoutbox):
    mailoutbox.clear()
    send_due_mail()
    return mailoutbox


def mail_threads():
    return [thread for thread in threading.enumerate() if thread.name == mail.THREAD_NAME]


def test_notices_go_once_in_one_message_with_absolute_links(
    tell, contributor, mailoutbox, settings
):
    settings.SITE_URL = "https://exam.example.org"
    tell("Tom's & Jerry's", contributor, contributor)
    tell("Second")
    [message] = sent(mailoutbox)
    assert (message.to, message.subject) == ([contributor.email], "[Stumper] 2 new notices")
    link = f"https://exam.example.org/notices/{Notice.objects.earliest('pk').pk}/"
    assert f"Exam: Tom's & Jerry's\n{link}\n" in message.body
    assert not sent(mailoutbox)


def test_what_people_wrote_stays_out_of_the_headers(tell, benchmark, contributor, smtp):
    benchmark.name = contributor.name = hostile = "quokka\r\nBcc: quokka@example.org"
    benchmark.save()
    contributor.save()
    tell(hostile)
    send_due_mail()
    [message] = smtp.received
    assert "quokka" in message.get_payload()
    assert "quokka" not in str(message.items())


def test_a_digest_waits_for_the_morning_and_leaves_out_what_was_read(
    tell, contributor, mailoutbox, wait
):
    set_mail_frequency(actor=contributor, frequency="daily")
    for text in ("Noon", "Evening", "Seen"):
        tell(text)
        wait(hours=6)
    seen = Notice.objects.latest("pk").pk
    mark_read(actor=contributor, first=seen, last=seen)
    assert not sent(mailoutbox)
    wait(hours=1)
    tell("Tomorrow")
    [digest] = sent(mailoutbox)
    words = ("Noon", "Evening", "Seen", "Tomorrow")
    assert [word for word in words if word in digest.body] == ["Noon", "Evening"]


def test_a_new_setting_applies_to_mail_that_is_waiting(tell, contributor, mailoutbox, wait):
    for frequency, messages in (("at_once", 1), ("never", 0)):
        set_mail_frequency(actor=contributor, frequency="daily")
        tell()
        set_mail_frequency(actor=contributor, frequency=frequency)
        assert len(sent(mailoutbox)) == messages
    tell()
    set_mail_frequency(actor=contributor, frequency="at_once")
    wait(days=2)
    assert not sent(mailoutbox)


def test_an_urgent_notice_cannot_be_silenced(tell, contributor, mailoutbox):
    set_mail_frequency(actor=contributor, frequency="never")
    tell("Your payout details changed", is_urgent=True)
    set_mail_frequency(actor=contributor, frequency="never")
    mark_read(actor=contributor, first=0, last=Notice.objects.get().pk)
    assert len(sent(mailoutbox)) == 1


def test_a_long_message_lists_the_urgent_first_and_counts_the_rest(tell, mailoutbox):
    for _ in range(mail.MOST_LISTED + 2):
        tell()
    tell("Urgent", is_urgent=True)
    [message] = sent(mailoutbox)
    assert message.body.startswith("Exam: Urgent")
    assert "And 3 more." in message.body


def test_nothing_is_mailed_for_a_rollback_or_to_a_closed_account(tell, mailoutbox):
    with transaction.atomic():
        tell()
        transaction.set_rollback(True)
    tell("News", make_user(is_active=False))
    assert not sent(mailoutbox)


def test_mail_outlasts_a_server_that_is_down_for_weeks(tell, smtp, wait):
    tell()
    smtp.is_down = True
    for _ in range(mail.MOST_TRIES + 1):
        send_due_mail()
        wait(days=7)
    smtp.is_down = False
    assert not smtp.received
    send_due_mail()
    assert len(smtp.received) == 1


def test_bad_addresses_hold_up_nobody_and_are_tried_again(tell, contributor, smtp, wait):
    refused, malformed = make_user(), make_user()
    User.objects.filter(pk=malformed.pk).update(email="two\nlines@example.org")
    smtp.refused = [refused.email]
    tell("News", refused, malformed, contributor)
    for _ in range(3):
        send_due_mail()
    assert [message["To"] for message in smtp.received] == [contributor.email]

    smtp.refused = []
    for _ in range(mail.MOST_TRIES):
        wait(days=7)
        send_due_mail()
    assert [message["To"] for message in smtp.received] == [contributor.email, refused.email]
    assert not Notice.objects.filter(mail_due_at__isnull=False)


def test_what_a_dead_worker_held_is_sent_later(tell, contributor, mailoutbox, wait):
    tell()
    mail._claim()
    set_mail_frequency(actor=contributor, frequency="at_once")
    assert not sent(mailoutbox)
    wait(minutes=10)
    assert len(sent(mailoutbox)) == 1


@pytest.mark.django_db(transaction=True)
def test_several_workers_send_each_notice_once(tell, smtp):
    people = [make_user() for _ in range(30)]
    tell("News", *people)
    race(*[send_due_mail] * 4)
    assert sorted(message["To"] for message in smtp.received) == sorted(p.email for p in people)


@pytest.mark.django_db(transaction=True)
def test_a_silent_server_holds_up_neither_the_worker_nor_the_database(tell, smtp):
    smtp.is_awake.clear()
    for _ in range(3):
        tell()
        send_mail_in_background()
    [sender] = mail_threads()
    assert not smtp.received
    smtp.is_awake.set()
    sender.join()
    assert [message["Subject"] for message in smtp.received] == ["[Stumper] 3 new notices"]
    send_mail_in_background()
    assert not mail_threads()
