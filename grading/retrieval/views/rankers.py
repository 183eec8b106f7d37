"""The administrator's page for retrieval models."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading.retrieval.access import offered_rankers
from grading.retrieval.actions.rankers import add_ranker, retire_ranker
from grading.retrieval.forms import RankerForm
from stumper.accounts.access import SignedInRequest, administrator_view
from stumper.web import bind, errors_on


@administrator_view
def rankers(request: SignedInRequest) -> HttpResponse:
    form = bind(RankerForm, request)
    if form.is_valid():
        with errors_on(form):
            add_ranker(actor=request.user, ranker=form.instance)
            messages.success(request, "Model saved.")
            return redirect("retrieval-models")
    return render(request, "retrieval/models.html", {"form": form, "rankers": offered_rankers()})


@require_POST
@administrator_view
def retire(request: SignedInRequest, pk: int) -> HttpResponse:
    retire_ranker(actor=request.user, ranker=get_object_or_404(offered_rankers(), pk=pk))
    return redirect("retrieval-models")
