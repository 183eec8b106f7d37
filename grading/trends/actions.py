from datetime import date

from django.db import transaction
from django.db.models import Q

from stumper.accounts.access import require_administrator
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.models import ModelConfig


@transaction.atomic
def set_model_dates(*, actor: User, name: str, **dates: date | None) -> list[ModelConfig]:
    """Set `released_on`, `training_cutoff` or both on every model with this name or id."""
    require_administrator(actor)
    named = ModelConfig.objects.filter(Q(name=name) | Q(model_id=name)).order_by("pk")
    if not (models := list(named.select_for_update(no_key=True))):
        raise InputError(f"There is no model {name!r}. `stumper model-dates` lists them all.")
    for model in models if dates else ():
        for field, day in dates.items():
            setattr(model, field, day)
        model.save(update_fields=list(dates))
        record(actor, "model.dated", model, **{f: day and str(day) for f, day in dates.items()})
    return models
