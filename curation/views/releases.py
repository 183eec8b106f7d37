from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from curation.access import RELEASE_READERS, releases_for, runnable_releases_for
from curation.actions.releases import seal_release, show_sample
from curation.changes import changes_between
from curation.forms.releases import SampleForm, SealForm
from curation.models import Release, Revision
from curation.releases.differences import Changes, Difference, in_words
from curation.releases.entries import samples_of
from curation.releases.files import FORMATS, export_file
from curation.releases.parts import parts_of
from curation.releases.planning import Recipe, plan_release, usual_percent
from curation.releases.statistics import MIN_SLICE, mix_of, shown_mix, side_by_side, strata_of
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role, User
from stumper.web import announcing, bind, download_bytes, errors_on, paginate

NAMED_CHANGES = 200  # In a preview.


@benchmark_view(*RELEASE_READERS)
def releases(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    listed = runnable_releases_for(request.user, benchmark)
    return render(request, "curation/releases.html", {"releases": listed})


@benchmark_view(Role.ORGANISER)
def new_release(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    number = benchmark.releases.filter(public_part=None).count() + 1
    initial = {"name": f"v{number}", "private_percent": f"{usual_percent(benchmark):g}", "seed": 0}
    form = bind(SealForm, request, initial=initial)
    context: dict[str, Any] = {"form": form}
    # The button carries the fingerprint, so nothing is sealed that was not previewed.
    del form.fields["fingerprint"]
    if form.is_valid() and (shown := request.POST.get("fingerprint")):
        with errors_on(form):
            values = form.cleaned_data | form.recipe | {"fingerprint": shown}
            sealed = seal_release(actor=request.user, benchmark=benchmark, **values)
            messages.success(request, f"Release {sealed.name} is sealed.")
            return redirect("release", benchmark.slug, sealed.pk)
    if form.is_bound and not form.errors.keys() - {"__all__"}:
        with errors_on(form):
            context |= _preview(benchmark, Recipe(**form.recipe))
    return render(request, "curation/release_new.html", context)


def _preview(benchmark: Benchmark, recipe: Recipe) -> dict[str, Any]:
    plan = plan_release(benchmark, recipe)
    parts = parts_of(benchmark, plan)
    logs = []
    for part in parts:
        named = [each for each in part.changes if each.kind != "added" or each.reason]
        if part.previous:
            logs.append((part, in_words(part.changes), named[:NAMED_CHANGES], len(named)))
    mix = side_by_side(*(mix_of(strata_of(part.entries)) for part in parts))
    columns = [part.side for part in parts]
    return {"plan": plan, "parts": parts, "mix": mix, "columns": columns, "logs": logs}


def release_and_right(user: User, benchmark: Benchmark, pk: int) -> tuple[Release, bool]:
    """The release, and whether the person may read its questions."""
    found = get_object_or_404(runnable_releases_for(user, benchmark), pk=pk)
    return found, releases_for(user, benchmark).filter(pk=pk).exists()


@benchmark_view(*RELEASE_READERS)
def release(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found, may_read = release_and_right(request.user, benchmark, pk)
    context = {
        "release": found,
        "other_part": found.public_part or getattr(found, "private_part", None),
        "may_read": may_read,
        "mix": side_by_side(shown_mix(found, may_read=may_read)),
        "columns": ["questions"],
        "min_slice": MIN_SLICE,
        "samples": list(samples_of(found)),
    }
    if may_read:
        items = found.items.select_related("revision__question").order_by("pk")
        context["page"] = paginate(request, items, count=found.size)
    return render(request, "curation/release.html", context)


def earlier_release(since: str | None, readable: QuerySet[Release], new: Release) -> Release | None:
    """The one that `since` names, or else the one before."""
    if not since:
        return new.previous
    if not since.isdecimal() or len(since) > 18:
        raise Http404
    return get_object_or_404(readable, pk=int(since))


@benchmark_view(*RELEASE_READERS)
def changes(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    readable = releases_for(request.user, benchmark)
    new = get_object_or_404(readable, pk=pk)
    old = earlier_release(request.GET.get("since"), readable, new)
    differences: Changes | list[Difference] = Changes(old, new) if old else []
    page = paginate(request, differences, 25)
    revisions = Revision.objects.in_bulk(
        [each for one in page for each in (one.old_revision_id, one.new_revision_id) if each]
    )
    rows = []
    for each in page:
        was, now = revisions.get(each.old_revision_id), revisions.get(each.new_revision_id)
        rows.append((each, now or was, changes_between(was, now) if was and now else []))
    context = {
        "release": new,
        "old": old,
        "others": readable.exclude(pk=pk),
        "summary": in_words(differences),
        "page": page,
        "rows": rows,
    }
    return render(request, "curation/release_changes.html", context)


@benchmark_view(Role.ORGANISER)
@require_POST
def new_sample(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_object_or_404(releases_for(request.user, benchmark), pk=pk)
    form = bind(SampleForm, request)
    with announcing(request, "The question is a sample now, and public for ever."):
        uid = form.cleaned_data["id"] if form.is_valid() else ""
        show_sample(actor=request.user, release=found, uid=uid)
    return redirect("release", benchmark.slug, pk)


@benchmark_view(*RELEASE_READERS)
def export_release(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponseBase:
    found = get_object_or_404(releases_for(request.user, benchmark), pk=pk)
    if (kind := request.GET.get("format", "jsonl")) not in FORMATS:
        raise Http404
    filename = f"{benchmark.slug}-{slugify(found.name)}.{kind}"
    parts = export_file(request.user, found, kind)
    return download_bytes(parts, filename, FORMATS[kind].media_type)
