"""What a leaderboard's entries are called in tables and plots."""

from grading.leaderboard import Entry, Leaderboard


def name_of(entry: Entry, board: Leaderboard) -> str:
    name = str(entry.run.job.model)
    is_shared = sum(str(other.run.job.model) == name for other in board.entries) > 1
    return f"{name} (run {entry.run.pk})" if is_shared else name


def named_entries(board: Leaderboard) -> dict[str, Entry]:
    return {name_of(entry, board): entry for entry in board.entries}
