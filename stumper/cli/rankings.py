"""Runs set against each other."""

import json
from argparse import Namespace

from grading.exports.boards import BOARD_FORMATS, board_table
from grading.exports.typesetting import as_text
from grading.pairs import describe_pair, pair_up
from grading.private.board import describe_standings, standings_of
from stumper.cli.board import find_board
from stumper.cli.finding import find_run
from stumper.cli.output import say, write
from stumper.errors import InputError


def leaderboard(arguments: Namespace) -> None:
    standings = standings_of(find_board(arguments))
    if arguments.json:
        write([json.dumps(describe_standings(standings)), "\n"], arguments.output)
    elif arguments.format:
        write(BOARD_FORMATS[arguments.format].write(standings), arguments.output)
    else:
        write(as_text(board_table(standings)), arguments.output)


def compare(arguments: Namespace) -> None:
    pair = pair_up(find_run(arguments.run)[1], find_run(arguments.other)[1])
    if not (found := pair.comparison):
        raise InputError("These runs have completed no question in common.")
    for warning in pair.warnings:
        say(warning)
    if arguments.json:
        print(json.dumps(describe_pair(pair)))
        return
    print(f"On {found.questions:,} questions that both completed ({pair.left_out:,} left out):")
    for run, accuracy, unscored, better in (
        (pair.a, found.accuracy_a, pair.unscored[0], found.a_better),
        (pair.b, found.accuracy_b, pair.unscored[1], found.b_better),
    ):
        figures = f"{accuracy:.2f}%, {unscored:,} unscored, better on {len(better):,}"
        print(f"  Run {run.pk}, {run.job.model}: {figures}")
    low, high = found.difference_ci
    print(f"Difference {found.difference:+.2f} points (95% interval {low:.2f} to {high:.2f})")
    print(f"p = {found.p_value:.3g}: {'significant' if found.significant else 'could be chance'}")
