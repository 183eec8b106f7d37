"""How the routes are grouped, by the start of their paths within the API or a benchmark."""

import re

# The first that fits.
TOPICS = {
    "Screening": r"screening|questions/.*/dispute",
    "Reviewing": r"assignments|credentials|conflicts|questions/.*/(feedback|comments)",
    "Organising reviews": r"decisions|allocation|review|quality|questions/.*/(decisions|reversals)",
    "Errata": r"reports|proposals|releases/.*/errata|questions/.*/(correct|retire|reinstate)",
    "Call and authors": r"call|terms|coauthor|questions/.*/(coauthors|invited)",
    "Questions": r"questions|revisions",
    "Prizes and payouts": r"prizes|awards|ledger|statement|payouts",
    "Releases": r"releases",
    "Runs": r"models|runs|audits",
    "Leaderboards": r"leaderboard|publications|training|corrections",
    "Trends": r"saturation|difficulty|drift|plots",
    "Private sets": r"private|exposure",
    "Retrieval": r"retrieval",
    "Site": r"site|metrics",
    "Account": r"account",
    "Benchmarks and people": r"",
}
IN_A_BENCHMARK = "/api/benchmarks/{slug}/"


def short(path: str) -> str:
    return path.removeprefix(IN_A_BENCHMARK).removeprefix("/api/")


def topic_of(path: str) -> str:
    return next(topic for topic, start in TOPICS.items() if re.match(start, short(path)))
