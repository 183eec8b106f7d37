"""From a ranking to what is kept of a finished run."""

import json
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from grading.retrieval import files
from grading.retrieval.methods.data import Qrels, Queries, Retrieved
from grading.retrieval.methods.figures import MAIN, score
from grading.retrieval.methods.ordering import best_first
from grading.retrieval.models import Dataset, QueryResult, Run
from stumper import bulk
from stumper.inference.wire.reply import storable
from stumper.intervals import standard_error

SHOWN, MISSED_SHOWN = 10, 3
EXCERPT_LENGTH, QUERY_LENGTH = 240, 2000
# What is kept of each document in `QueryResult.documents`. One that was not retrieved has no rank.
DOCUMENT_KEYS = ("rank", "id", "score", "relevance", "text")


@dataclass(frozen=True)
class Scored:
    values: dict[str, Any]  # Of the run.
    queries: list[bulk.Row]

    def store_queries(self, run: Run) -> None:
        names = ("query_id", "text", "ndcg_at_10", "documents")
        bulk.insert(QueryResult, names, self.queries, run=run.pk)


def score_ranking(dataset: Dataset, found: Retrieved, *, is_timed: bool = True) -> Scored:
    queries, qrels = files.judged_queries(dataset)
    found = _without_the_queries_themselves(found, dataset, queries, qrels)
    figures = score(qrels, found.ranking)
    values = {
        "state": Run.State.FINISHED,
        MAIN: figures.means[MAIN],
        "standard_error": standard_error(figures.intervals[MAIN]),
        "figures": {
            **figures.means,
            **{f"{name}_ci": bounds for name, bounds in figures.intervals.items()},
            "queries": len(qrels),
            "unanswered": figures.unanswered,
            "total_seconds": found.total_seconds if is_timed else None,
            "seconds_per_query": found.seconds_per_query if is_timed else None,
        },
        "notes": [storable(note) for note in found.notes],
        "ranking_hash": files.store_ranking(found.ranking),
    }
    shown = {query: _shown(found.ranking.get(query, {}), qrels[query]) for query in queries}
    wanted = {row[1] for rows in shown.values() for row in rows}
    texts = files.excerpts(dataset, wanted, EXCERPT_LENGTH)
    rows = [
        (
            query,
            files.shortened(text, QUERY_LENGTH),
            figures.per_query[query][MAIN],
            json.dumps([[*row, texts.get(row[1])] for row in shown[query]]),
        )
        for query, text in queries.items()
    ]
    return Scored(values, rows)


def _without_the_queries_themselves(
    found: Retrieved, dataset: Dataset, queries: Queries, qrels: Qrels
) -> Retrieved:
    """In a set such as ArguAna each query is also a document, which every model would put first.

    BEIR goes by the id alone. The text must agree too, since numbered ids also meet by chance.
    """
    alike = {q for q, scores in found.ranking.items() if q in scores and qrels[q].get(q, 0) < 1}
    if not alike:
        return found
    same = {
        each.id
        for each in files.corpus_of(dataset).read()
        if each.id in alike and queries[each.id].strip() in (each.text.strip(), each.content)
    }
    if not same:
        return found
    ranking = found.ranking | {
        query: {key: value for key, value in found.ranking[query].items() if key != query}
        for query in same
    }
    note = f"Results that are the query itself, by id and text, are left out: {len(same):,}."
    return replace(found, ranking=ranking, notes=[*found.notes, note])


def _shown(scores: dict[str, float], judged: dict[str, int]) -> list[bulk.Row]:
    """The top results, then the most relevant documents that are not among them."""
    ranks = {key: rank for rank, key in enumerate(best_first(scores), 1)}
    top = list(islice(ranks, SHOWN))
    missed = [key for key, gain in judged.items() if gain > 0 and key not in top]
    missed.sort(key=lambda key: -judged[key])
    keys = top + missed[:MISSED_SHOWN]
    return [(ranks.get(key), storable(key), scores.get(key), judged.get(key)) for key in keys]
