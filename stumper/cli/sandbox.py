from argparse import Namespace

from stumper.errors import InputError
from stumper.inference.sandbox import SandboxError, check_sandbox


def check(arguments: Namespace) -> None:
    try:
        check_sandbox()
    except SandboxError as error:
        raise InputError(str(error)) from None
    print("The Python sandbox works.")
