"""Two signs of a wrong key in many models' answers. NumPy, no Django."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from curation.screening.agreement import Answer, agreement_against_key, are_same

UNSCORED, WRONG, RIGHT = -1, 0, 1
Marks = NDArray[np.int8]  # A row for each question, a column for each model.
Floats = NDArray[np.float64]

WITNESSES = 3  # Two models often share a mistake.
FEWEST_MODELS_TO_RANK = 4
# How far ability decides who gets a question right: sharply, as usual, not at all, in reverse.
SLOPES = (2.0, 1.0, 0.0, -1.0)
SURE = 0.8  # The customary local false discovery rate of 0.2.


class Suspect(NamedTuple):
    row: int
    evidence: str
    answer: str  # On which the models agree, if they do.
    weight: float  # The heaviest are raised first.


class Said(NamedTuple):
    """What the models answered to one question."""

    answers: dict[int, str]  # By column.
    choices: Sequence[str]


def suspects(marks: Marks, said: Callable[[int], Said]) -> list[Suspect]:
    ability = abilities(marks)
    # Agreement comes second, to win where both apply: it names an answer.
    found = {each.row: each for each in (*inverted(marks, ability), *agreed(marks, ability, said))}
    return sorted(found.values(), key=lambda each: (-each.weight, each.row))


def abilities(marks: Marks) -> Floats:
    """Rasch abilities from each pair's disagreements, so models need not share all questions."""
    wins = (marks == RIGHT).T.astype(float) @ (marks == WRONG)
    odds = np.log((wins + 0.5) / (wins.T + 0.5))
    weights = (wins + wins.T > 0) / (1 / (wins + 0.5) + 1 / (wins.T + 0.5))
    laplacian = np.diag(weights.sum(1)) - weights
    return np.asarray(np.linalg.lstsq(laplacian, (weights * odds).sum(1))[0].round(9), float)


def agreed(marks: Marks, ability: Floats, said: Callable[[int], Said]) -> Iterator[Suspect]:
    """The stronger half of those scored, at least three if there are three, against the key."""
    best_first = np.argsort(-ability, kind="stable").tolist()
    for row, given in enumerate(marks.tolist()):
        scored = [model for model in best_first if given[model] != UNSCORED]
        strong = scored[: max(3, ceil(len(scored) / 2))]
        if len(strong) < 2 or any(given[model] == RIGHT for model in strong):
            continue
        texts, choices = said(row)
        answers = [Answer(str(model), texts.get(model, ""), False) for model in strong]
        found = agreement_against_key(answers, choices)
        # Among a few choices, wrong answers meet by chance.
        if not found or found.agreeing < len(strong) * (1 if choices else 2 / 3):
            continue
        others = (texts.get(model, "") for model in scored[len(strong) :] if given[model] == WRONG)
        witnesses = found.agreeing + sum(are_same(found.answer, text, choices) for text in others)
        if witnesses >= (WITNESSES if choices else min(WITNESSES, len(scored))):
            evidence = (
                f"Of the {len(scored)} models that were scored, none of the {len(strong)} "
                f"strongest gave the key. {witnesses} models, {found.agreeing} of them among the "
                "strongest, agree on another answer."
            )
            yield Suspect(row, evidence, found.answer, witnesses - bool(choices))


def inverted(marks: Marks, ability: Floats) -> Iterator[Suspect]:
    chances = chance_of_inversion(marks, ability)
    for row in np.flatnonzero(chances >= SURE).tolist():
        scored = np.flatnonzero(marks[row] != UNSCORED)
        in_order = marks[row, scored[np.argsort(-ability[scored], kind="stable")]]
        places = ", ".join(str(place + 1) for place in np.flatnonzero(in_order == RIGHT))
        evidence = (
            f"Weak models get this right more often than strong ones. Of {len(scored)} models, "
            f"ranked from the strongest, the key came only from those in these places: {places}."
        )
        yield Suspect(row, evidence, "", 2 + float(chances[row]))


def chance_of_inversion(marks: Marks, ability: Floats) -> Floats:
    """For each question, the probability that its slope is the reversed one.

    The share of each slope is fitted to the whole benchmark, so the more its models guess, the
    more a question must show. That makes this a local false discovery rate.
    """
    right, scored = (marks == RIGHT).sum(1), (marks != UNSCORED).sum(1)
    tells = (right > 0) & (right < scored) & (scored >= FEWEST_MODELS_TO_RANK)
    chances = np.zeros(len(marks))
    if not tells.any():
        return chances
    patterns, which, counts = np.unique(
        marks[tells], axis=0, return_inverse=True, return_counts=True
    )
    likelihoods = np.stack([_likelihood(patterns, slope * ability) for slope in SLOPES], 1)
    # One made-up question of each innocent kind, so that none is ruled out by a small benchmark.
    doubt = np.array([float(slope >= 0) for slope in SLOPES])
    shares = doubt + 0.01
    for _ in range(200):
        posterior = likelihoods * shares
        posterior /= posterior.sum(1, keepdims=True)
        shares = counts @ posterior + doubt
    # A lone right answer is a lucky guess, however weak the model.
    chances[tells] = posterior[which.ravel(), -1] * (right[tells] > 1)
    return chances


def _likelihood(patterns: Marks, ability: Floats) -> Floats:
    """That just these models are right, given how many are: the difficulty then drops out."""
    is_right = patterns == RIGHT
    # In logs, by number right, the total odds of every set of that size.
    totals = np.full((len(patterns), patterns.shape[1] + 1), -np.inf)
    totals[:, 0] = 0
    for odds in np.where(patterns == UNSCORED, -np.inf, ability).T:
        totals[:, 1:] = np.logaddexp(totals[:, 1:], totals[:, :-1] + odds[:, None])
    among = totals[np.arange(len(patterns)), is_right.sum(1)]
    return np.asarray(np.exp(is_right @ ability - among))
