import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.urls import reverse

PASSWORD = "a long enough password"


def sign_in(client, user, *, again=False):
    """`again` gives the password a second time, as delicate pages ask."""
    user.set_password(PASSWORD)
    user.save()
    response = client.post(reverse("account_login"), {"login": user.email, "password": PASSWORD})
    if again:
        client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    return response


def code_for(secret, periods_ahead=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + periods_ahead))
