import re
from itertools import count
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from stumper.accounts.access import require_administrator, require_role
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Membership, Role, User
from stumper.errors import InputError


def lock_benchmark(benchmark: Benchmark) -> None:
    """Make the benchmark's rare, benchmark-wide writes take turns until the transaction ends."""
    Benchmark.objects.select_for_update(no_key=True).get(pk=benchmark.pk)


@transaction.atomic
def create_benchmark(*, actor: User, name: str, slug: str = "") -> Benchmark:
    require_administrator(actor)
    if slug and not re.fullmatch(r"[-\w]{1,80}", slug, re.ASCII):
        raise InputError(f"{slug!r} is not a slug: use up to 80 letters, digits, - and _.")
    if Benchmark.objects.filter(slug=slug).exists():
        raise InputError(f"There is a benchmark with the slug {slug!r} already.")
    benchmark = Benchmark.objects.create(name=name, slug=slug or _free_slug(name))
    Membership.objects.create(benchmark=benchmark, user=actor, role=Role.ORGANISER)
    record(actor, "benchmark.created", benchmark)
    return benchmark


def _free_slug(name: str) -> str:
    stem = slugify(name)[:70] or "benchmark"
    taken = set(Benchmark.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(slug for slug in candidates if slug not in taken)


@transaction.atomic
def update_benchmark(*, actor: User, benchmark: Benchmark, **values: Any) -> None:
    require_role(actor, benchmark, Role.ORGANISER)
    Benchmark.objects.filter(pk=benchmark.pk).update(**values)
    record(actor, "benchmark.updated", benchmark, is_open=values.get("is_open"))
