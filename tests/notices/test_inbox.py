from django.urls import reverse

from stumper.notices.actions import notify
from stumper.notices.models import MailSetting, Notice
from stumper.notices.templatetags.notices import unread_notices


def tell(user, benchmark, text="News"):
    notify([user.pk], benchmark, text, "prizes")
    return Notice.objects.latest("pk")


def test_a_notice_is_its_owners_alone_and_opening_it_marks_it_read(
    client, benchmark, contributor, organiser
):
    tell(contributor, benchmark)
    url = reverse("notice", args=[tell(contributor, benchmark, "<b>quokka</b>").pk])
    assert "/accounts/login/" in client.get(url)["Location"]
    client.force_login(organiser)
    assert client.get(url).status_code == 404
    assert "quokka" not in client.get(reverse("notices")).text

    client.force_login(contributor)
    assert "&lt;b&gt;quokka" in client.get(reverse("notices")).text
    assert client.get(url)["Location"] == reverse("prizes", args=[benchmark.slug])
    assert unread_notices(contributor) == 1


def test_marking_all_read_spares_later_notices_and_other_peoples(
    client, benchmark, contributor, organiser
):
    others, _, shown, later = (tell(who, benchmark) for who in [organiser, *[contributor] * 3])
    client.force_login(contributor)
    client.post(reverse("notices-read", args=[shown.pk]))
    assert set(Notice.objects.filter(is_read=False)) == {others, later}


def test_the_mail_setting_is_checked_and_kept(client, contributor):
    client.force_login(contributor)
    assert client.post(reverse("notices"), {"frequency": "hourly"}).context["form"].errors
    assert not MailSetting.objects.exists()
    page = client.post(reverse("notices"), {"frequency": "daily"}, follow=True)
    assert page.context["form"]["frequency"].value() == "daily"
