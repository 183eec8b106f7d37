"""Replies that were made elsewhere, stored as a run and judged here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from curation.models import Release
from grading.access import require_reader
from grading.actions.runs import MAX_REPEATS, judge_again, save_run
from grading.models import Run
from grading.prediction_files import Prediction
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.actions.verdicts import mark_given_replies
from stumper.inference.models import Endpoint, Job, ModelConfig
from stumper.inference.outcomes import FINAL_REASONS, Reason
from stumper.inference.problems import digest
from stumper.inference.wire.reply import Reply, storable

LONGEST_NAME = 180


class Item(NamedTuple):
    uid: str
    problem: int
    image: str


class Imported(NamedTuple):
    run: Run
    unknown_ids: list[str]

    @property
    def warning(self) -> str:
        if not self.unknown_ids:
            return ""
        return (
            f"Left out, since the release has no question with the id: {len(self.unknown_ids):,} "
            f"of the file's predictions, starting with {self.unknown_ids[0][:80]!r}."
        )


@transaction.atomic
def import_predictions(
    *,
    actor: User,
    release: Release,
    predictions: Mapping[str, Prediction],
    name: str = "",
    judge: ModelConfig | None = None,
    uses_rules: bool = True,
    budget: float | None = None,
    for_commands: bool = False,
) -> Imported:
    """The same predictions again give the same run or, with another judge, share its replies."""
    require_reader(actor, release)
    lock_benchmark(release.benchmark)
    columns = ("revision__question__uid", "revision", "revision__image")
    items = [Item(*row) for row in release.items.order_by("pk").values_list(*columns)]
    found, unknown_ids = _by_question(predictions, items, release)
    model = _stand_in(_model_name(name, found), found, for_commands)
    if earlier := release.runs.filter(job__model=model).first():
        again = judge_again(
            actor=actor, run=earlier, judge=judge, uses_rules=uses_rules, budget=budget
        )
        return Imported(again, unknown_ids)

    pictured = [item.uid for item in items if item.image]
    is_text_only = bool(pictured) and found.keys().isdisjoint(pictured)
    asked = [item for item in items if not (is_text_only and item.image)]
    repeats = max(map(len, found.values()))
    if repeats > MAX_REPEATS:
        raise InputError(f"A question can have at most {MAX_REPEATS} predictions.")
    run = Run(release=release, repeats=repeats, is_text_only=is_text_only, is_imported=True)
    job = Job(
        benchmark=release.benchmark,
        purpose=Job.Purpose.RUN,
        model=model,
        judge=judge,
        uses_rules=uses_rules,
        budget=budget,
    )
    mark_given_replies(_replies(asked, found, repeats), job)
    return Imported(save_run(actor, run, job, "run.imported"), unknown_ids)


def _by_question(
    predictions: Mapping[str, Prediction], items: Sequence[Item], release: Release
) -> tuple[dict[str, list[Prediction]], list[str]]:
    """The predictions for each question of the release, and the ids that it does not hold."""
    uids = {item.uid for item in items}
    found, unknown_ids = defaultdict(list), []
    for key, prediction in predictions.items():
        if (uid := (prediction.question_id or key).strip()) in uids:
            found[uid].append(prediction)
        else:
            unknown_ids.append(uid)
    if not found:
        raise InputError(
            f"No id in the file belongs to a question of release {release}. The file starts with "
            f"{unknown_ids[0][:80]!r}, and the release with {items[0].uid!r}."
        )
    return dict(found), unknown_ids


def _model_name(given: str, found: Mapping[str, Sequence[Prediction]]) -> str:
    named = sorted({each.model.strip() for group in found.values() for each in group} - {""})
    if not given.strip() and len(named) != 1:
        says = f"names several models ({named[0][:80]!r}, {named[1][:80]!r})" if named else ""
        raise InputError(f"The file {says or 'names no model'}. Give the model's name yourself.")
    name = storable(" ".join((given.strip() or named[0]).split()))
    if len(name) > LONGEST_NAME:
        raise InputError(f"The model's name can have at most {LONGEST_NAME} characters.")
    return name


def _stand_in(
    name: str, found: Mapping[str, Sequence[Prediction]], for_commands: bool
) -> ModelConfig:
    """A model with no address, which stands for these replies and no others."""
    replies = digest(*(digest(ascii((uid, found[uid]))) for uid in sorted(found)))
    place = {"base_url": "", "is_for_commands": for_commands}
    endpoint = Endpoint.objects.filter(**place).first() or Endpoint.objects.create(
        name="Imported predictions", **place
    )
    same = {"model_id": name, "extra": {"predictions": replies}}
    return endpoint.model_configs.filter(**same).first() or endpoint.model_configs.create(
        name=f"{name} (imported)", **same
    )


def _replies(
    items: Sequence[Item], found: Mapping[str, Sequence[Prediction]], repeats: int
) -> Iterator[tuple[int, int, Reply]]:
    for item in items:
        given = found.get(item.uid, ())
        for repeat in range(repeats):
            yield item.problem, repeat, _reply(given[repeat] if repeat < len(given) else None)


def _reply(prediction: Prediction | None) -> Reply:
    """HLE's script leaves a failed call out, or stores it empty. Neither is a wrong answer."""
    if not (prediction and (prediction.response.strip() or prediction.unscored in FINAL_REASONS)):
        return Reply().fail(Reason.MISSING.value, "The imported file has no reply to this.")
    reply = Reply(storable(prediction.response), **prediction.tokens._asdict())
    if prediction.unscored in FINAL_REASONS:
        reply.fail(prediction.unscored, "As the imported file says.")
    return reply
