"""A leased attempt on its way through a worker, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stumper.inference.engine.conversations import Conversation
from stumper.inference.models import Job, ModelConfig
from stumper.inference.outcomes import Reason, Source, Stage
from stumper.inference.problems import digest, prompt_text
from stumper.inference.prompts import JUDGE_INSTRUCTIONS, judge_case
from stumper.inference.wire.reply import Reply
from stumper.judging import visible_text


class Mark(NamedTuple):
    """A verdict that is not stored yet or, with an id, one that is."""

    correct: bool
    source: int = Source.RULE
    answer: str = ""
    explanation: str = ""
    id: int | None = None


class Output(NamedTuple):
    """A Python call that is not stored yet."""

    code: str
    text: str
    status: str
    seconds: float


@dataclass(slots=True)
class Task:
    job: Job
    stage: int
    model: ModelConfig | None  # The one to call at this stage.
    attempt_id: int
    failures: int
    refusals: int
    text: str
    choices: list[str]
    image: str
    key: str
    alternatives: list[str]
    tolerance: float | None
    key_hash: str
    # Known once the model has replied.
    answer: str = ""
    confidence: float | None = None
    reply_id: int | None = None
    reply_text: str = ""
    reply_failure: str = ""
    reply_error: str = ""
    known_mark: Mark | None = None
    case_hash: str | None = None
    grant_id: int | None = None  # Where its tokens are reserved.
    conversation: Conversation | None = None  # With the Python tool, until it has ended.

    @property
    def prompt(self) -> str:
        return prompt_text(self.text, self.choices)

    @property
    def case(self) -> str:
        """What the judge is shown: the answer that the rules found, or else the whole reply."""
        is_read = self.answer and self.job.uses_rules
        response = f"Answer: {self.answer}" if is_read else visible_text(self.reply_text)
        return judge_case(self.prompt, self.key, self.alternatives, self.tolerance, response)

    def hash_case(self) -> str:
        return digest(str(self.job.judge_id), JUDGE_INSTRUCTIONS, self.case)


@dataclass(slots=True)
class Result:
    task: Task
    stage: int = Stage.DONE  # Where the attempt goes next.
    call: Reply | None = None
    is_reply: bool = False  # The call is the attempt's reply, and not just part of its history.
    mark: Mark | None = None
    reason: str = ""
    error: str = ""
    delay: float = 0
    gives_up: bool = False  # The job's other attempts at this stage would fail alike.
    is_turn: bool = False  # The call goes into the attempt's conversation.
    outputs: Sequence[Output] = ()
    abandons: bool = False  # A retry will start a new conversation.

    def marked(self, mark: Mark) -> "Result":
        self.stage, self.mark = Stage.DONE, mark
        self.task.answer = self.task.answer or mark.answer
        if not self.task.answer and not mark.correct and mark.source != Source.PERSON:
            self.reason = Reason.NO_ANSWER
        return self


class Paid(NamedTuple):
    result: Result
    reply: Reply
    cost: float | None
