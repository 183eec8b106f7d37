"""How much higher or lower than others each reviewer scores the same work. NumPy only.

The model is: score = subject + question + reviewer's lean + noise. Each subject has a free level
of its own, so a lean rests only on comparisons within a subject, and a strong subject is never
taken for lenient reviewers. Questions and leans are random effects, so leans shrink toward zero.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

# Candidates for the variance of leans, as a multiple of the variance of the noise.
VARIANCE_RATIOS = np.geomspace(1e-3, 1e2, 200)
# Twice the gain in log-likelihood that unbiased reviewers reach by chance one time in twenty.
EVIDENCE_NEEDED = 2.71
MOST_CORRELATION = 0.95


def estimate_leans(
    scores: ArrayLike, reviewers: ArrayLike, questions: ArrayLike, subjects: ArrayLike
) -> dict[int, float]:
    """Each reviewer's lean in points, from four columns with a row for each review.

    Every lean is zero unless reviewers differ by more than chance would explain.
    """
    ids, reviewer = np.unique(reviewers, return_inverse=True)
    question, subject = (np.unique(each, return_inverse=True)[1] for each in (questions, subjects))
    reviews = _Reviews(np.asarray(scores, dtype=float), reviewer, question, subject)
    leans = np.zeros(len(ids))
    if len(ids) > 1:
        for _ in range(2):  # Leans hide how alike a question's reviews are, so look again.
            leans = _shrunk_leans(reviews, _question_variance(reviews, leans))
    return dict(zip(ids.tolist(), leans.tolist(), strict=True))


@dataclass(frozen=True)
class _Reviews:
    score: Floats
    reviewer: Codes
    question: Codes
    subject: Codes

    def pairs(self) -> tuple[Codes, Codes]:
        """The rows of every two reviews of one question."""
        rows = np.argsort(self.question)
        found = [np.empty((2, 0), dtype=np.intp)]
        for gap in range(1, np.bincount(self.question).max()):
            pair = np.array([rows[:-gap], rows[gap:]])
            found.append(pair[:, self.question[pair[0]] == self.question[pair[1]]])
        first, second = np.hstack(found)
        return first, second


def _question_variance(reviews: _Reviews, leans: Floats) -> float:
    """The variance of questions within a subject, as a multiple of the variance of the noise."""
    fair = reviews.score - leans[reviews.reviewer]
    rest = _centred(fair, reviews.subject, np.ones_like(fair))
    first, second = reviews.pairs()
    spread = np.sum(rest[first] ** 2 + rest[second] ** 2) / 2
    correlation = np.clip(rest[first] @ rest[second] / spread, 0, MOST_CORRELATION) if spread else 0
    return float(correlation / (1 - correlation))


def _shrunk_leans(reviews: _Reviews, question_variance: float) -> Floats:
    """The best linear unbiased predictions, shrunk as restricted maximum likelihood says."""
    information, excess, squares = _within_subjects(reviews, question_variance)
    freedom = len(reviews.score) - reviews.subject.max() - 1
    if squares < 1e-9:
        return np.zeros_like(excess)
    strengths, directions = np.linalg.eigh(information)
    along = directions.T @ excess
    ratios = VARIANCE_RATIOS[:, None]
    shrunk = along * ratios / (1 + ratios * strengths)
    evidence = -freedom * np.log1p(-(shrunk @ along) / squares)
    evidence -= np.log1p(ratios * strengths).sum(axis=1)
    if evidence.max() < EVIDENCE_NEEDED:
        return np.zeros_like(excess)
    leans: Floats = directions @ shrunk[evidence.argmax()]
    return leans


def _within_subjects(reviews: _Reviews, question_variance: float) -> tuple[Floats, Floats, float]:
    """Z'PZ, Z'Py and y'Py, where Z marks reviewers and P takes out subjects and questions."""
    reviewer, question, subject = reviews.reviewer, reviews.question, reviews.subject
    weight = 1 / (1 + question_variance * np.bincount(question)[question])
    shared = question_variance * weight
    centred = _centred(reviews.score, subject, weight)
    rest = centred - shared * np.bincount(question, centred)[question]

    information = np.diag(np.bincount(reviewer, 1 - shared)).astype(float)
    for one, other in (pairs := reviews.pairs()), pairs[::-1]:
        np.subtract.at(information, (reviewer[one], reviewer[other]), shared[one])
    presence = np.zeros((len(information), subject.max() + 1))
    np.add.at(presence, (reviewer, subject), weight)
    information -= (presence / presence.sum(axis=0)) @ presence.T
    return information, np.bincount(reviewer, rest).astype(float), float(centred @ rest)


def _centred(values: Floats, group: Codes, weight: Floats) -> Floats:
    return values - (np.bincount(group, weight * values) / np.bincount(group, weight))[group]
