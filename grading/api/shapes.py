"""What `grading.reports`, `grading.attempts` and `grading.leaderboard` describe, for the schema."""

from datetime import datetime
from typing import Annotated, Any

from grading.metrics.summary import Headline
from grading.usage import Usage
from stumper.inference.models import Job

Json = dict[str, Any]


class Model:
    id: int
    name: str
    sees_images: bool


class Run:
    id: int
    benchmark: str
    release: Annotated[str, "Its name."]
    content_hash: str
    model: str
    judge: str | None
    uses_rules: bool
    prompt: str
    protocol: str
    tool_settings: Json | None
    judge_prompt: str | None
    imported: bool
    repeats: int
    text_only: bool
    describe_images: bool
    state: Job.State
    notice: str
    budget: Annotated[float | None, "In dollars, as `cost` is."]
    cost: float | None
    calls_of_unknown_cost: int
    failed_calls: int


class RunReport(Run, Headline):
    """Figures are in percent, but for `brier` and `auroc`. Repeats or a tool add pass figures."""

    complete: Annotated[bool, "Check it before you quote a figure."]
    pending: int
    per_second: float | None
    seconds_left: float | None
    unscored_reasons: dict[str, int]
    errors: Annotated[dict[str, str], "An example of each reason."]


class Attempt:
    id: int
    question_id: Annotated[str, "The question’s id in exports."]
    repeat: int
    status: Annotated[str, "`right`, `wrong`, `unscored` or `pending`."]
    reason: str | None
    key: str
    answer: str | None
    confidence: float | None
    verdict_source: str | None


class Call:
    model: str
    failure: str | None
    error: str | None
    seconds: float | None
    at: datetime


class Verdict:
    in_force: bool
    source: str
    by: str | None
    correct: bool | None
    explanation: str
    at: datetime


class AttemptInFull(Attempt):
    question: str
    response: str | None
    reasoning: str | None
    error: str | None
    calls: list[Call]
    traces: list[Json]
    verdicts: list[Verdict]


class Contestant(Headline):
    rank: int | None
    why_unranked: str | None
    run: int
    model: str
    settings: str
    protocol: str
    prompt: str
    marking: str
    on_panel: bool
    marked_by_hand: int
    usage: Usage
    private: Annotated[Json | None, "Its total on the release’s private part."]
    gap: Json | None
    zero_shot: float | None


class Leaderboard:
    release: str
    content_hash: str
    text_only: bool
    warnings: list[str]
    entries: list[Contestant]
    private_part: str | None
