"""What a request names, for pages and the API alike. A choice that cannot be met is a 404."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet
from django.forms import Form
from django.http import Http404

from curation.access import releases_for
from curation.models import Release
from grading.access import runs_for
from grading.forms import BoardForm
from grading.leaderboard import Leaderboard, leaderboard_of
from stumper.accounts.access import SignedInRequest
from stumper.accounts.models import Benchmark
from stumper.errors import InputError


@contextmanager
def refusal_as_404() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Http404(str(error)) from None


def release_choices(form: Form) -> dict[str, Any]:
    """The values of a form that names a release."""
    if not form.is_valid():
        raise Http404("There is no such release.")
    return form.cleaned_data


def requested_release(request: SignedInRequest, releases: QuerySet[Release]) -> Release:
    """The one that `?release=` names, or the first."""
    form = BoardForm({"release": request.GET.get("release")}, releases=releases)
    release: Release = release_choices(form)["release"]
    return release


def requested_board(request: SignedInRequest, benchmark: Benchmark) -> Leaderboard:
    form = BoardForm(request.GET, releases=releases_for(request.user, benchmark))
    return leaderboard_of(runs=runs_for(request.user, benchmark), **release_choices(form))
