import re

from django.urls import reverse

from stumper.accounts.models import User

PASSWORD = "a long enough password"
SIGNUP = {
    "name": "Newcomer",
    "affiliation": "A lab",
    "email": "New@Example.org",
    "password1": PASSWORD,
}


def signs_in(client, password):
    client.logout()
    client.post(reverse("account_login"), {"login": "NEW@example.org", "password": password})
    return "_auth_user_id" in client.session


def test_nobody_signs_up_before_the_site_has_its_administrator(db, client):
    client.post(reverse("account_signup"), SIGNUP)
    assert not User.objects.exists()
    assert "one-time link" in client.get(reverse("home")).text


def test_a_wrong_setup_link_is_not_found(db, client):
    assert client.get(reverse("setup", args=["0" * 40])).status_code == 404


def test_a_new_account_has_a_profile_and_no_role(administrator, benchmark, client):
    client.post(reverse("account_signup"), SIGNUP)
    client.post(reverse("profile"), {"name": "Newcomer", "affiliation": "B", "subjects": "Logic"})
    user = User.objects.get(name="Newcomer")
    assert (user.affiliation, user.subjects, user.is_administrator) == ("B", "Logic", False)
    assert "not in a benchmark yet" in client.get(reverse("home")).text


def test_a_forgotten_password_is_reset_by_a_mailed_link(administrator, client, mailoutbox):
    client.post(reverse("account_signup"), SIGNUP)
    client.logout()
    client.post(reverse("account_reset_password"), {"email": "new@example.org"})
    link = re.search(r"http://testserver(\S+)", mailoutbox[-1].body)[1]
    new = "another long password"
    client.post(client.get(link)["Location"], {"password1": new, "password2": new})
    assert not signs_in(client, PASSWORD)
    assert signs_in(client, new)
