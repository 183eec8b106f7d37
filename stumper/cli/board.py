"""The leaderboard that a command's options describe."""

from argparse import Namespace

from grading.access import runs_for
from grading.leaderboard import Leaderboard, leaderboard_of
from stumper.cli.finding import find_release
from stumper.errors import InputError


def find_board(arguments: Namespace) -> Leaderboard:
    actor, release = find_release(arguments)
    runs = runs_for(actor, release.benchmark)
    board = leaderboard_of(release, runs, text_only=arguments.text_only, prompt=arguments.prompt)
    if arguments.prompt and arguments.prompt not in board.prompts:
        raise InputError(
            f"No run has that prompt. They have: {', '.join(board.prompts) or 'none'}."
        )
    return board
