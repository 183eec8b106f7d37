"""A policy as it stood when a screening began. Later changes do not reach that screening."""

from typing import Any, TypedDict

from curation.models import ModelPolicy, Revision
from stumper.inference.models import ModelConfig
from stumper.inference.protocols import ToolSettings


class Seat(TypedDict):
    id: int
    name: str
    sees_images: bool


class Plan(TypedDict):
    stages: list[list[Seat]]
    attempts_per_model: int
    choice_rule: str
    tools: dict[str, int]
    judge: Seat | None
    searcher: Seat | None
    key_checker: Seat | None


def _seat(model: ModelConfig) -> Seat:
    return {"id": model.pk, "name": str(model), "sees_images": model.sees_images}


def plan_of(policy: ModelPolicy) -> Plan:
    panel = list(policy.panel.select_related("endpoint").order_by("pk"))
    first, last = set(policy.ask_first.all()), set(policy.ask_last.all())
    groups = (first, set(panel) - first - last, last)
    stages = [[_seat(model) for model in panel if model in group] for group in groups]
    return {
        "stages": [stage for stage in stages if stage],
        "attempts_per_model": policy.attempts_per_model,
        "choice_rule": policy.choice_rule,
        "tools": policy.tools,
        "judge": _seat(policy.judge) if policy.judge else None,
        "searcher": _seat(policy.searcher) if policy.searcher else None,
        "key_checker": _seat(policy.key_checker) if policy.key_checker else None,
    }


def plan_for_one(policy: ModelPolicy, model: ModelConfig) -> Plan:
    return {**plan_of(policy), "stages": [[_seat(model)]], "searcher": None, "key_checker": None}


def fitted(plan: Plan, revision: Revision) -> Plan:
    """The plan without the models that cannot take this question."""

    def can_take(seat: Seat) -> bool:
        return seat["sees_images"] or not revision.image

    stages = [[seat for seat in stage if can_take(seat)] for stage in plan["stages"]]
    searcher = plan["searcher"]
    return {
        **plan,
        "stages": [stage for stage in stages if stage],
        "searcher": searcher if searcher and can_take(searcher) else None,
        "key_checker": plan["key_checker"] if revision.rationale else None,
    }


def tools_from(stored: dict[str, Any]) -> ToolSettings | None:
    return ToolSettings(**stored) if stored else None


def panel_of(plan: Plan, from_stage: int = 0) -> list[Seat]:
    return [seat for stage in plan["stages"][from_stage:] for seat in stage]


def advisers_of(plan: Plan) -> list[Seat]:
    return [seat for seat in (plan["searcher"], plan["key_checker"]) if seat]
