"""Who may see a benchmark. Being the administrator shows nobody a question: only roles do."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from stumper.accounts.models import Benchmark, Invitation, Membership, Role, User, hash_token
from stumper.lookups import look_up

View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: User
    benchmark: Benchmark
    roles: set[str]


def roles_of(user: User, benchmark: Benchmark) -> set[str]:
    held = look_up(Membership, "role", benchmark_id=[benchmark.pk], user_id=[user.pk])
    return {role for (role,) in held}


def require_role(actor: User, benchmark: Benchmark, *roles: Role) -> None:
    if roles_of(actor, benchmark).isdisjoint(roles):
        raise PermissionDenied


def members_of(benchmark: Benchmark) -> QuerySet[User]:
    return User.objects.filter(pk__in=benchmark.memberships.values("user"))


def people_of(benchmark: Benchmark) -> QuerySet[User]:
    """Its members, and those who are suspended from it."""
    return members_of(benchmark) | User.objects.filter(pk__in=benchmark.suspensions.values("user"))


def organiser_ids(benchmark: Benchmark) -> list[int]:
    return list(benchmark.memberships.filter(role=Role.ORGANISER).values_list("user", flat=True))


def is_vouched_for(user: User, benchmark: Benchmark) -> bool:
    """By an organiser's invitation, or by a verified address."""
    return (
        benchmark.memberships.filter(user=user, is_invited=True).exists()
        or EmailAddress.objects.filter(user=user, verified=True).exists()
    )


def require_administrator(actor: User) -> None:
    if not actor.is_administrator:
        raise PermissionDenied


def benchmarks_for(user: User) -> QuerySet[Benchmark]:
    held = Membership.objects.filter(user=user).values("benchmark")
    return Benchmark.objects.filter(pk__in=held).order_by("name")


def benchmarks_to_join(user: User) -> QuerySet[Benchmark]:
    others = Benchmark.objects.exclude(pk__in=benchmarks_for(user)).order_by("name")
    others = others.exclude(suspensions__user=user)
    return others if user.is_administrator else others.filter(is_open=True)


def live_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(uses_left__gt=0, expires_at__gt=timezone.now())


def find_invitation(token: str) -> Invitation | None:
    return live_invitations().filter(token_hash=hash_token(token)).first()


def refusal_for_second_factor(
    request: SignedInRequest, benchmark: Benchmark, roles: set[str]
) -> HttpResponseBase | None:
    is_needed = benchmark.requires_second_factor and not roles <= {Role.CONTRIBUTOR}
    if not is_needed or Authenticator.objects.filter(user=request.user).exists():
        return None
    message = f"{benchmark} requires you to set up a second factor for signing in."
    if request.path.startswith("/api/"):
        raise PermissionDenied(message)
    messages.error(request, message)
    return redirect("mfa_index")


def benchmark_view(*roles: Role) -> Callable[[View], View]:
    """Turn the slug in a URL into its benchmark, for members who hold one of `roles` (or any)."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: SignedInRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            benchmark = get_object_or_404(Benchmark, slug=slug)
            held = roles_of(request.user, benchmark)
            if not held and (found := benchmark.suspensions.filter(user=request.user).first()):
                if request.path.startswith("/api/"):
                    raise PermissionDenied(found.message)
                return render(request, "accounts/suspended.html", {"suspension": found}, status=403)
            if held.isdisjoint(roles or Role.values):
                raise Http404("No Benchmark matches the given query.")
            if refusal := refusal_for_second_factor(request, benchmark, held):
                return refusal
            request.benchmark, request.roles = benchmark, held
            return view(request, benchmark, **arguments)

        vars(checked)["roles"] = roles  # For the API's documentation.
        return checked

    return decorate


def administrator_view(view: View) -> View:
    @wraps(view)
    def checked(request: SignedInRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_administrator:
            raise Http404
        return view(request, **arguments)

    vars(checked)["roles"] = ["the administrator"]
    return checked
