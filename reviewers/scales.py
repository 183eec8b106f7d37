"""HLE's two review scales, and what a set of scores means for a question."""

from collections.abc import Sequence
from statistics import mean

from curation.models import State
from curation.models.assignments import ReviewPolicy

# Round 1 also has "unsure", which is no score. Round 2's values are categories: never average them.
SCALES: dict[int, dict[int, tuple[str, str]]] = {
    1: {
        0: ("Discard", "Out of scope, not original, or not worth revising."),
        1: ("Major revisions", "It needs rework, or is too easy."),
        2: ("Some revisions", "Borderline, or the wording or key needs a fix."),
        3: ("Okay", "Hard enough, and right as it stands."),
        4: ("Great", "Graduate level or beyond, and well posed."),
        5: ("Top-notch", "Research level, and flawless."),
    },
    2: {
        0: ("Discard", "It should not be in the benchmark."),
        1: ("Not sure", "An organiser should look at your doubts."),
        2: ("Pending", "Small revisions are still needed."),
        3: ("Easy, but models are wrong", "Simple for an expert."),
        4: ("Borderline", "Sound, but not very interesting."),
        5: ("Okay to include", "A good question."),
        6: ("Top in its category", "Among the very best."),
    },
}
LOWEST_GOOD_SCORE = 3


def state_after(policy: ReviewPolicy, round_number: int, scores: Sequence[int]) -> State | None:
    """Where these scores send a question, or None while it needs another."""
    if len(scores) < policy.reviews_needed(round_number):
        return None
    if round_number == 2:
        return State.AWAITING_APPROVAL if any(scores) else State.REJECTED
    passes = [score >= policy.pass_mark for score in scores]
    if policy.breaks_ties and sorted(passes) == [False, True]:
        return None
    advances = {
        ReviewPolicy.Rule.MEAN: mean(scores) >= policy.pass_mark,
        ReviewPolicy.Rule.MAJORITY: 2 * sum(passes) > len(passes),
        ReviewPolicy.Rule.ALL: all(passes),
    }
    if advances[ReviewPolicy.Rule(policy.rule)]:
        return State.ROUND_2
    return State.CHANGES_REQUESTED if any(scores) else State.REJECTED
