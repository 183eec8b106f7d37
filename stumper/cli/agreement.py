"""`stumper rank-agreement`, which needs no site."""

import json
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations
from pathlib import Path

from grading.metrics.agreement import agreement
from grading.plots import rank_plot
from grading.trends.rank_files import read_rankings
from stumper.cli.output import say, write


def save_plots(plots: Mapping[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, plot in plots.items():
        write([plot], folder / f"{name}.svg")
    say(f"Plots written to {folder}: {', '.join(plots) or 'none'}.")


def rank_agreement(arguments: Namespace) -> None:
    rankings = read_rankings(arguments.file, arguments.columns, arguments.lower_is_better)
    pairs = {
        (a, b): agreement(rankings[a].merits, rankings[b].merits, arguments.level)
        for a, b in combinations(rankings, 2)
    }
    if arguments.plots:
        drawn = {
            f"{a[:50]}-{b[:50]}": rank_plot(found.ranks, f"Rank by {a}", f"Rank by {b}")
            for (a, b), found in pairs.items()
            if found.ranks
        }
        save_plots(drawn, arguments.plots)
    read_as = {name: ranking.read_as for name, ranking in rankings.items()}
    if arguments.json:
        described = [{"a": a, "b": b, **asdict(found)} for (a, b), found in pairs.items()]
        print(json.dumps({"read_as": read_as, "pairs": described}))
        return
    print("Read", "; ".join(f"{name} as {how}" for name, how in read_as.items()))
    for (a, b), found in pairs.items():
        left_out = f" In only one of them: {found.left_out}" if found.left_out else ""
        print(f"{a} and {b}: {found}{left_out}")
