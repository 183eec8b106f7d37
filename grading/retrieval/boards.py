"""Retrievers set against each other over a benchmark's data sets, as RTEB does."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from grading.metrics.overfitting import Gap, gaps, name_key, zero_shot_share
from grading.private.training import declarations_of
from grading.retrieval.access import current_runs_of, live_datasets_of
from grading.retrieval.methods.standings import Standing, standings
from grading.retrieval.models import Dataset, Ranker
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.intervals import Z_95, Interval


class Score(NamedTuple):
    value: float
    error: float  # The standard error, over queries.
    run_id: int = 0

    @property
    def interval(self) -> Interval:
        return max(0, self.value - Z_95 * self.error), min(1, self.value + Z_95 * self.error)


@dataclass
class Entry:
    ranker: Ranker
    name: str
    scores: dict[int, Score]  # By data set.
    # Each is None unless the model has run on every data set that it covers.
    mean: Score | None
    open: Score | None
    private: Score | None
    zero_shot: float | None
    standing: Standing | None = None
    gap: Gap | None = None

    @property
    def sides(self) -> list[tuple[Score | None, int | None]]:
        """The open and the private mean, each with its rank among the models that have both."""
        ranks = (self.gap.open_rank, self.gap.private_rank) if self.gap else (None, None)
        return list(zip((self.open, self.private), ranks, strict=True))


@dataclass(frozen=True)
class Board:
    datasets: list[Dataset]
    entries: list[Entry]
    groups: list[str]  # All of the benchmark's.
    group: str
    access: str

    @property
    def is_mixed(self) -> bool:
        return len({dataset.is_private for dataset in self.datasets}) == 2

    @property
    def title(self) -> str:
        scope = " ".join(filter(None, (self.access, self.group))) or "all"
        return f"Retrieval: {scope} data sets"


def board_of(benchmark: Benchmark, group: str = "", access: str = "") -> Board:
    every = list(live_datasets_of(benchmark).defer("samples", "description", "warnings"))
    groups = {name_key(name): name for dataset in every for name in dataset.groups}
    if group and name_key(group) not in groups:
        known = ", ".join(sorted(groups.values())) or "none"
        raise InputError(f"There is no group {group!r}. This benchmark has: {known}.")
    if access not in ("", "open", "private"):
        raise InputError("Access is open or private.")
    group = groups.get(name_key(group), "")
    datasets = [
        dataset
        for dataset in every
        if access in ("", dataset.access) and (not group or name_key(group) in _keys(dataset))
    ]
    entries = _entries(benchmark, datasets)
    _rank(entries)
    entries.sort(
        key=lambda e: (e.standing.rank if e.standing else math.inf, -len(e.scores), e.name)
    )
    return Board(datasets, entries, [groups[key] for key in sorted(groups)], group, access)


def _keys(dataset: Dataset) -> list[str]:
    return [name_key(name) for name in dataset.groups]


def distinct_names(rankers: Iterable[Ranker]) -> dict[int, str]:
    """One model may be here twice, with other prefixes or at another address."""
    names = {ranker.pk: str(ranker) for ranker in rankers}
    uses = Counter(names.values())
    return {pk: f"{name} (model {pk})" if uses[name] > 1 else name for pk, name in names.items()}


def _entries(benchmark: Benchmark, datasets: Sequence[Dataset]) -> list[Entry]:
    runs = current_runs_of(benchmark).filter(dataset__in=datasets, first_stage=None)
    scores: defaultdict[int, dict[int, Score]] = defaultdict(dict)
    columns = ("ranker", "dataset", "ndcg_at_10", "standard_error", "pk")
    for ranker_id, dataset_id, *score in runs.values_list(*columns):
        scores[ranker_id][dataset_id] = Score(*score)
    rankers = Ranker.objects.filter(pk__in=list(scores))
    names, declarations = distinct_names(rankers), declarations_of(benchmark)
    private = [dataset for dataset in datasets if dataset.is_private]
    public = [dataset for dataset in datasets if not dataset.is_private]
    entries = []
    for ranker in rankers:
        own = scores[ranker.pk]
        declared = declarations.data_sets_of(names[ranker.pk], str(ranker), ranker.model_id)
        share = zero_shot_share([dataset.name for dataset in datasets], declared)
        means = _mean(own, datasets), _mean(own, public), _mean(own, private)
        entries.append(Entry(ranker, names[ranker.pk], own, *means, zero_shot=share))
    return entries


def _mean(scores: dict[int, Score], datasets: Sequence[Dataset]) -> Score | None:
    own = [scores[dataset.pk] for dataset in datasets if dataset.pk in scores]
    if not own or len(own) < len(datasets):
        return None
    value = math.fsum(score.value for score in own) / len(own)
    return Score(value, math.hypot(*(score.error for score in own)) / len(own))


def _rank(entries: Sequence[Entry]) -> None:
    complete = {at: entry for at, entry in enumerate(entries) if entry.mean}
    values = {at: {pk: s.value for pk, s in entry.scores.items()} for at, entry in complete.items()}
    for at, standing in standings(values).items():
        complete[at].standing = standing
    both = [(entry, entry.open, entry.private) for entry in entries if entry.open and entry.private]
    found = gaps(
        [public.value for _, public, _ in both],
        [private.value for _, _, private in both],
        [math.hypot(public.error, private.error) for _, public, private in both],
    )
    for (entry, _, _), gap in zip(both, found, strict=True):
        entry.gap = gap


def describe_board(board: Board) -> dict[str, Any]:
    def describe(entry: Entry) -> dict[str, Any]:
        return {
            "model": entry.name,
            "rank": entry.standing and entry.standing.rank,
            "borda_rank": entry.standing and entry.standing.borda_rank,
            "mean": entry.mean and entry.mean.value,
            "mean_ci": entry.mean and entry.mean.interval,
            "open": entry.open and entry.open.value,
            "private": entry.private and entry.private.value,
            "overfitting": entry.gap and asdict(entry.gap),
            "zero_shot": entry.zero_shot,
            "scores": {
                dataset.name: entry.scores[dataset.pk].value
                for dataset in board.datasets
                if dataset.pk in entry.scores
            },
        }

    return {
        "group": board.group or None,
        "access": board.access or None,
        "datasets": [dataset.name for dataset in board.datasets],
        "entries": [describe(entry) for entry in board.entries],
    }
