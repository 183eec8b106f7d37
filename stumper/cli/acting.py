"""Commands act as the site's administrator."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from grading.exposure.watching import note_sightings, watching
from stumper.accounts.actions.benchmarks import create_benchmark
from stumper.accounts.actions.members import join_benchmark
from stumper.accounts.actions.site import administrator
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError


@transaction.atomic
def act_on(slug: str, *, create: bool = False) -> tuple[User, Benchmark]:
    """The administrator, as an organiser of this benchmark."""
    actor = User.objects.select_for_update(no_key=True).get(pk=administrator().pk)
    if benchmark := Benchmark.objects.filter(slug=slug).first():
        join_benchmark(actor=actor, benchmark=benchmark)
        return actor, benchmark
    if create and slug:
        return actor, create_benchmark(actor=actor, name=slug, slug=slug)
    known = ", ".join(Benchmark.objects.order_by("slug").values_list("slug", flat=True))
    raise InputError(f"There is no benchmark {slug!r}. This data folder has: {known or 'none'}.")


@contextmanager
def sightings_recorded() -> Iterator[None]:
    """Even if the command fails: it may have printed a question by then."""
    with watching() as read:
        try:
            yield
        finally:
            if read:
                note_sightings(administrator().pk, read)
