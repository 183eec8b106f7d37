from collections import Counter

from grading.leaderboard import Entry, Leaderboard


def named_entries(board: Leaderboard) -> dict[str, Entry]:
    """By their models' names, with the run where several share one."""
    names = [str(entry.run.job.model) for entry in board.entries]
    uses = Counter(names)
    return {
        f"{name} (run {entry.run.pk})" if uses[name] > 1 else name: entry
        for name, entry in zip(names, board.entries, strict=True)
    }
