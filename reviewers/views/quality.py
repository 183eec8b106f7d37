from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reviewers.actions.promotions import promote_reviewer
from reviewers.quality import BAR, review_quality
from stumper.accounts.access import SignedInRequest, benchmark_view, members_of
from stumper.accounts.models import Benchmark, Role
from stumper.web import announcing


@benchmark_view(Role.ORGANISER)
def statistics(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    context = {"quality": review_quality(benchmark), "bar": BAR}
    return render(request, "reviewers/quality.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def promote(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    user = get_object_or_404(members_of(benchmark), pk=pk)
    with announcing(request, f"{user} is now a senior reviewer."):
        promote_reviewer(actor=request.user, benchmark=benchmark, user=user)
    return redirect("review-quality", benchmark.slug)
