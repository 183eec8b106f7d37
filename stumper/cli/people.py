from argparse import Namespace

from stumper.accounts.actions.profile import remove_second_factor
from stumper.accounts.actions.site import administrator
from stumper.cli.output import say


def unlock(arguments: Namespace) -> None:
    remove_second_factor(actor=administrator(), email=arguments.email)
    say(f"{arguments.email} can sign in without a second factor, and set up a new one.")
