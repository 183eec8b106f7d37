"""The administrator, and the first visit that gives that account an owner."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.crypto import salted_hmac

from stumper.accounts.actions.benchmarks import create_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError


def is_set_up() -> bool:
    return User.objects.filter(is_administrator=True, is_active=True).exists()


def setup_token() -> str:
    return salted_hmac("stumper.setup", "first visit", algorithm="sha256").hexdigest()[:40]


def administrator() -> User:
    """The account that commands act as. Until the first visit claims it, nobody can sign in."""
    if existing := User.objects.filter(is_administrator=True).order_by("pk").first():
        return existing
    return User.objects.get_or_create(
        email="administrator@stumper.invalid",
        defaults={
            "name": "Administrator",
            "is_administrator": True,
            "is_active": False,
            "password": make_password(None),
        },
    )[0]


@transaction.atomic
def set_up_site(*, name: str, email: str, password: str, benchmark_name: str) -> Benchmark:
    user = User.objects.select_for_update().get(pk=administrator().pk)
    # Not `user.is_active`: a visit that raced the first may have made an account of its own.
    if is_set_up():
        raise InputError("This site has been set up already.")
    user.name, user.email, user.is_active = name, email.lower(), True
    user.set_password(password)
    user.save()
    record(user, "site.set_up", user)
    return create_benchmark(actor=user, name=benchmark_name)
