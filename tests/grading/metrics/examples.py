import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from grading.metrics import Outcomes

quick = settings(derandomize=True, database=None, deadline=None, max_examples=40)

confidences = st.none() | st.sampled_from([0, 50, 90, 100]) | st.floats(0, 100)
row = st.tuples(st.integers(0, 60), st.none() | st.booleans(), confidences)
row_lists = st.lists(row, max_size=10) | st.lists(row, min_size=60, max_size=90)


def simulate(size, truth=lambda chance: chance, *, seed=0, step=None):
    """Confidences, and verdicts that are right with probability truth(confidence / 100)."""
    random = np.random.default_rng(seed)
    confidence = random.uniform(1, 99, size)
    if step:
        confidence = (confidence / step).round() * step
    return confidence, random.random(size) < truth(confidence / 100)


def outcomes_of(confidence, right, repeats=1):
    rows = zip(range(len(right)), right, confidence, strict=True)
    return Outcomes.from_rows(list(rows) * repeats)


def run_of(verdicts, repeats=1):
    return outcomes_of([None] * len(verdicts), verdicts, repeats)
