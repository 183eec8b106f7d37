"""The administrator's pages for endpoints and models."""

from dataclasses import asdict

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from stumper.accounts.access import SignedInRequest, administrator_view
from stumper.inference import forms
from stumper.inference.access import offered_endpoints, offered_models
from stumper.inference.actions import endpoints as actions
from stumper.inference.models import Attempt, Job, ModelConfig
from stumper.inference.presets import PRESETS, model_defaults
from stumper.web import bind, errors_on


@administrator_view
def endpoints(request: SignedInRequest) -> HttpResponse:
    listed = offered_endpoints().order_by("name").prefetch_related("model_configs")
    return render(request, "inference/endpoints.html", {"endpoints": listed})


@administrator_view
def edit_endpoint(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    endpoint = get_object_or_404(offered_endpoints(), pk=pk) if pk else None
    preset = PRESETS.get(request.GET.get("preset", ""))
    form = bind(forms.EndpointForm, request, instance=endpoint, initial=preset and asdict(preset))
    if form.is_valid():
        with errors_on(form):
            saved = actions.save_endpoint(actor=request.user, endpoint=form.instance)
            messages.success(request, "Endpoint saved.")
            return redirect("endpoints") if pk else redirect("model-new", saved.pk)
    context = {"form": form, "presets": None if pk else PRESETS}
    return render(request, "inference/endpoint_form.html", context)


@administrator_view
def new_model(request: SignedInRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(offered_endpoints(), pk=pk)
    return _model_form(request, ModelConfig(endpoint=endpoint, **model_defaults(endpoint.base_url)))


@administrator_view
def copy_model(request: SignedInRequest, pk: int) -> HttpResponse:
    original = get_object_or_404(offered_models(), pk=pk)
    values = model_to_dict(original, forms.ModelForm.Meta.fields)
    return _model_form(request, ModelConfig(endpoint=original.endpoint, **values))


@administrator_view
def edit_model(request: SignedInRequest, pk: int) -> HttpResponse:
    return _model_form(request, get_object_or_404(offered_models(), pk=pk))


def _model_form(request: SignedInRequest, model: ModelConfig) -> HttpResponse:
    form = bind(forms.ModelForm, request, instance=model)
    if form.is_valid():
        with errors_on(form):
            actions.save_model(actor=request.user, model=form.instance)
            messages.success(request, "Model saved. Try it, then approve it for a benchmark.")
            return redirect("endpoints")
    title = f"{'Edit a' if model.pk else 'New'} model at {model.endpoint.name}"
    return render(request, "form_page.html", {"form": form, "title": title, "button": "Save model"})


@require_POST
@administrator_view
def try_model(request: SignedInRequest, pk: int) -> HttpResponse:
    job = actions.try_model(actor=request.user, model=get_object_or_404(offered_models(), pk=pk))
    return redirect("model-trial", job.pk)


@administrator_view
def trial(request: SignedInRequest, pk: int) -> HttpResponse:
    attempt = get_object_or_404(Attempt, job=pk, job__purpose=Job.Purpose.TRIAL)
    return render(request, "inference/_trial.html", {"attempt": attempt})
