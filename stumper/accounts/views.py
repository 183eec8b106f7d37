from allauth.account.models import EmailAddress
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db.models import Exists, OuterRef, Prefetch, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from stumper.accounts import access, forms
from stumper.accounts.access import SignedInRequest, administrator_view, benchmark_view
from stumper.accounts.actions import benchmarks, members, profile, site
from stumper.accounts.models import Benchmark, Role, User
from stumper.web import announcing, bind, errors_on, paginate, search_term


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if site.is_set_up() or not constant_time_compare(token, site.setup_token()):
        raise Http404
    form = bind(forms.SetupForm, request)
    if form.is_valid():
        with errors_on(form):
            benchmark = site.set_up_site(**form.cleaned_data)
            login(request, site.administrator())
            return redirect("benchmark", benchmark.slug)
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(user := request.user, User):
        return render(request, "accounts/welcome.html", {"is_set_up": site.is_set_up()})
    mine, to_join = list(access.benchmarks_for(user)), list(access.benchmarks_to_join(user))
    suspensions = user.suspensions.select_related("benchmark")
    if len(mine) == 1 and "all" not in request.GET and not suspensions:
        return redirect("benchmark", mine[0].slug)
    for suspension in suspensions:
        messages.error(request, suspension.message)
    return render(request, "accounts/benchmarks.html", {"mine": mine, "to_join": to_join})


@administrator_view
def new_benchmark(request: SignedInRequest) -> HttpResponse:
    form = bind(forms.NameForm, request)
    if form.is_valid():
        benchmark = benchmarks.create_benchmark(actor=request.user, **form.cleaned_data)
        return redirect("benchmark", benchmark.slug)
    context = {"form": form, "title": "New benchmark", "button": "Create benchmark"}
    return render(request, "form_page.html", context)


@require_POST
def join(request: SignedInRequest, slug: str) -> HttpResponse:
    benchmark = get_object_or_404(access.benchmarks_to_join(request.user), slug=slug)
    with announcing(request):
        members.join_benchmark(actor=request.user, benchmark=benchmark)
    return redirect("benchmark", slug)


@benchmark_view(Role.ORGANISER)
def benchmark_settings(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(forms.BenchmarkForm, request, instance=Benchmark.objects.get(pk=benchmark.pk))
    if form.is_valid():
        benchmarks.update_benchmark(actor=request.user, benchmark=benchmark, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect("benchmark-settings", benchmark.slug)
    return render(request, "accounts/settings.html", {"form": form})


@benchmark_view(Role.ORGANISER)
def people(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form, link = bind(forms.InvitationForm, request), None
    if form.is_valid():
        token = members.create_invitation(
            actor=request.user, benchmark=benchmark, **form.cleaned_data
        )
        link = request.build_absolute_uri(reverse("invitation", args=[token]))
    verified = EmailAddress.objects.filter(user=OuterRef("pk"), verified=True)
    invited = benchmark.memberships.filter(user=OuterRef("pk"), is_invited=True)
    users = access.members_of(benchmark).order_by("name", "pk")
    users = users.annotate(is_vouched_for=Exists(verified) | Exists(invited))
    if search := search_term(request):
        users = users.filter(Q(name__icontains=search) | Q(email__icontains=search))
    held = Prefetch("memberships", benchmark.memberships.order_by("role"), to_attr="held")
    context = {
        "form": form,
        "link": link,
        "suspensions": benchmark.suspensions.select_related("user").order_by("-pk"),
        "page": paginate(request, users.prefetch_related(held)),
        "invitations": access.live_invitations().filter(benchmark=benchmark).order_by("-pk"),
    }
    return render(request, "accounts/people.html", context)


@benchmark_view(Role.ORGANISER)
def person(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    user = get_object_or_404(access.members_of(benchmark), pk=pk)
    form = bind(forms.RolesForm, request, initial={"roles": [*access.roles_of(user, benchmark)]})
    if form.is_valid():
        with errors_on(form):
            members.set_roles(
                actor=request.user, benchmark=benchmark, user=user, **form.cleaned_data
            )
            messages.success(request, f"Roles of {user.name} saved.")
            return redirect("home") if user == request.user else redirect("people", benchmark.slug)
    context = {"form": form, "title": f"Roles of {user.name}", "button": "Save roles"}
    return render(request, "form_page.html", context)


@benchmark_view(Role.ORGANISER)
def suspend(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    user = get_object_or_404(access.members_of(benchmark), pk=pk)
    form = bind(forms.SuspensionForm, request)
    if form.is_valid():
        with errors_on(form):
            members.suspend_member(
                actor=request.user, benchmark=benchmark, user=user, **form.cleaned_data
            )
            messages.success(request, f"{user.name} is suspended.")
            return redirect("people", benchmark.slug)
    lead = (
        "They can see and do nothing in this benchmark until you reinstate them. Their work stays."
    )
    context = {"form": form, "title": f"Suspend {user.name}", "lead": lead, "button": "Suspend"}
    return render(request, "form_page.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def reinstate(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    user = get_object_or_404(access.people_of(benchmark), pk=pk)
    with announcing(request, f"{user.name} has their roles again."):
        members.reinstate_member(actor=request.user, benchmark=benchmark, user=user)
    return redirect("people", benchmark.slug)


@require_POST
@benchmark_view(Role.ORGANISER)
def revoke_invitation(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    with announcing(request, "The link no longer works."):
        invitation = get_object_or_404(benchmark.invitations, pk=pk)
        members.revoke_invitation(actor=request.user, invitation=invitation)
    return redirect("people", benchmark.slug)


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    found = access.find_invitation(token)
    if found and request.method == "POST" and isinstance(request.user, User):
        with announcing(request, f"Welcome to {found.benchmark.name}."):
            members.accept_invitation(actor=request.user, invitation=found)
            return redirect("benchmark", found.benchmark.slug)
    status = 200 if found else 404
    return render(request, "accounts/invitation.html", {"invitation": found}, status=status)


def edit_profile(request: SignedInRequest) -> HttpResponse:
    form = bind(forms.ProfileForm, request, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        profile.update_profile(actor=request.user, **form.cleaned_data)
        messages.success(request, "Profile saved.")
        return redirect("profile")
    return render(request, "accounts/profile.html", {"form": form})


def api_tokens(request: SignedInRequest) -> HttpResponse:
    form, token = bind(forms.TokenForm, request, user=request.user), None
    if form.is_valid():
        token = profile.create_api_token(actor=request.user, **form.cleaned_data)
    tokens = request.user.api_tokens.select_related("benchmark").order_by("-pk")
    context = {"form": form, "token": token, "tokens": tokens}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke_api_token(request: SignedInRequest, pk: int) -> HttpResponse:
    with announcing(request, "The token no longer works."):
        profile.revoke_api_token(actor=request.user, token_id=pk)
    return redirect("api-tokens")
