from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from curation import exports
from curation.access import RELEASE_READERS, releases_for
from curation.actions.releases import seal_release
from curation.models import State
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.forms import NameForm
from stumper.accounts.models import Benchmark, Role
from stumper.web import bind, errors_on, paginate


@benchmark_view(*RELEASE_READERS)
def releases(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    listed = releases_for(request.user, benchmark)
    return render(request, "curation/releases.html", {"releases": listed})


@benchmark_view(Role.ORGANISER)
def new_release(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(NameForm, request, initial={"name": f"v{benchmark.releases.count() + 1}"})
    if form.is_valid():
        with errors_on(form):
            sealed = seal_release(actor=request.user, benchmark=benchmark, **form.cleaned_data)
            messages.success(request, f"Release {sealed.name} is sealed.")
            return redirect("release", benchmark.slug, sealed.pk)
    accepted = benchmark.questions.filter(state=State.ACCEPTED).count()
    context = {
        "form": form,
        "title": "Seal a release",
        "lead": f"It will hold every accepted question ({accepted:,} now), and can never change. "
        "Researchers can read its questions and keys.",
        "button": "Seal release",
    }
    return render(request, "form_page.html", context)


@benchmark_view(*RELEASE_READERS)
def release(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_object_or_404(releases_for(request.user, benchmark), pk=pk)
    items = found.items.select_related("revision").order_by("pk")
    context = {"release": found, "page": paginate(request, items)}
    return render(request, "curation/release.html", context)


@benchmark_view(*RELEASE_READERS)
def export_release(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponseBase:
    return exports.release_download(get_object_or_404(releases_for(request.user, benchmark), pk=pk))
