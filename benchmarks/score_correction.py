"""Does correcting for reviewers' leans find more of the truly best questions than the raw mean?

Reviewers work in one to three subjects, subjects differ in size and in true quality, and scores
are whole numbers from 0 to 5. No database is used.
"""

import argparse
import time

import numpy as np

from reviewers.leniency import estimate_leans

SHARES_WITH_1_2_3_REVIEWS = (0.7, 0.2, 0.1)


def top_found(
    seed: int, lean_spread: float, questions: int = 13_000, reviewers: int = 200, top: int = 550
) -> tuple[int, int]:
    """How many of the true top the raw mean finds, and how many the corrected mean finds."""
    random = np.random.default_rng(seed)
    subjects = reviewers // 5
    subject = random.choice(subjects, questions, p=random.dirichlet(np.full(subjects, 2.0)))
    quality = 2.5 + random.normal(0, 0.5, subjects)[subject] + random.normal(0, 0.8, questions)
    lean = random.normal(0, 1, reviewers) * lean_spread
    experts = [set(range(each, reviewers, subjects)) for each in range(subjects)]
    for each in range(reviewers):
        for further in random.choice(subjects, random.integers(3)):
            experts[further].add(each)

    counts = random.choice([1, 2, 3], questions, p=SHARES_WITH_1_2_3_REVIEWS)
    question = np.repeat(np.arange(questions), counts)
    reviewer = np.concatenate(
        [random.permutation(sorted(experts[s]))[:n] for s, n in zip(subject, counts, strict=True)]
    )
    seen = quality[question] + lean[reviewer] + random.normal(0, 0.6, len(question))
    score = np.clip(np.round(seen), 0, 5)

    leans = estimate_leans(score, reviewer, question, subject[question])
    best = set(np.argsort(-quality)[:top])

    def found(scores: np.ndarray) -> int:
        means = np.bincount(question, scores) / counts
        return len(best.intersection(np.argsort(-means, kind="stable")[:top]))

    return found(score), found(score - [leans[each] for each in reviewer])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(parser.parse_args().seeds)
    print("spread of leans   raw   corrected   seeds better   seeds worse")
    for spread in (0, 0.15, 0.3, 0.6):
        raw, corrected = np.transpose([top_found(seed, spread) for seed in seeds])
        better, worse = sum(corrected > raw), sum(corrected < raw)
        print(f"{spread:15} {raw.mean():5.1f} {corrected.mean():11.1f} {better:14} {worse:13}")

    random = np.random.default_rng(0)
    question, reviewer = np.arange(30_000) % 13_000, random.integers(200, size=30_000)
    started = time.process_time()
    estimate_leans(random.integers(6, size=30_000), reviewer, question, question % 100)
    print(f"30,000 reviews by 200 reviewers: {time.process_time() - started:.2f} s of CPU")


if __name__ == "__main__":
    main()
