"""Run as a program on some site: fills it, or prints all that it holds."""

import hashlib
import json
import sys

from stumper.cli.site import open_site


def fill():
    from django.conf import settings

    from stumper.simulated import simulated_provider
    from tests.pages.site import build_site

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    with simulated_provider(record=True) as provider:
        build_site(provider, name="Prüfung 시험\t\\N")


def show():
    from django.apps import apps
    from django.conf import settings

    from stumper.accounts.models import User

    rows = {m._meta.label: list(m.objects.order_by("pk").values()) for m in apps.get_models()}
    files = {
        str(path.relative_to(settings.MEDIA_ROOT)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in settings.MEDIA_ROOT.rglob("*")
        if path.is_file()
    }
    print(json.dumps({"rows": rows, "files": files}, default=repr, sort_keys=True))
    if "--then-write" in sys.argv:
        assert User.objects.create(email="new@example.org").pk > rows["accounts.User"][-1]["id"]


if __name__ == "__main__":
    open_site()
    {"fill": fill, "show": show}[sys.argv[1]]()
