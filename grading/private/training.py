"""What models were trained on, as their makers declare it."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from curation.access import RELEASE_READERS
from grading.metrics.overfitting import name_key
from grading.models import TrainingData
from stumper.accounts.access import require_role, roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError

LONGEST_NAME, MOST_DATA_SETS = 200, 1000


class Declarations(dict[str, TrainingData]):
    """Those in force, by `name_key` of the model."""

    def data_sets_of(self, *model_names: str) -> list[str] | None:
        """Under the first name that has any declaration. None is unknown, and [] is none used."""
        keys = map(name_key, model_names)
        return next((self[key].data_sets for key in keys if key in self), None)


def declarations_of(benchmark: Benchmark) -> Declarations:
    rows = benchmark.training_data.select_related("declared_by").order_by("pk")
    newest = {name_key(row.model_name): row for row in rows}
    return Declarations({key: row for key, row in newest.items() if row.data_sets is not None})


def describe_declarations(benchmark: Benchmark) -> dict[str, Any]:
    return {
        "declarations": [
            {
                "model_name": row.model_name,
                "data_sets": row.data_sets,
                "declared_by": row.declared_by.name,
                "declared_at": row.declared_at.isoformat(),
            }
            for row in declarations_of(benchmark).values()
        ]
    }


@transaction.atomic
def declare_training_data(
    *, actor: User, benchmark: Benchmark, model_name: str, data_sets: Iterable[str] | None
) -> TrainingData:
    """Replace a model's declaration or, with None, take it back."""
    require_role(actor, benchmark, *RELEASE_READERS)
    model_name = _tidy(model_name)
    if not model_name:
        raise InputError("Name the model.")
    if data_sets is not None:
        data_sets = list(
            {name_key(name): _tidy(name) for name in data_sets if name.strip()}.values()
        )
        if len(data_sets) > MOST_DATA_SETS:
            raise InputError(f"A declaration can name at most {MOST_DATA_SETS:,} data sets.")
    lock_benchmark(benchmark)
    earlier = declarations_of(benchmark).get(name_key(model_name))
    if (
        earlier
        and earlier.declared_by != actor
        and Role.ORGANISER not in roles_of(actor, benchmark)
    ):
        raise InputError(
            f"{earlier.declared_by.name} declared this model's training data. "
            "Only they or an organiser can change it."
        )
    declared: TrainingData = benchmark.training_data.create(
        model_name=model_name, data_sets=data_sets, declared_by=actor
    )
    record(actor, "training_data.declared", declared, model=model_name)
    return declared


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"A name is at most {LONGEST_NAME} printable characters.")
    return name
