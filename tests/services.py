import os

import pytest


def service(name):
    return os.environ.get(name) or pytest.skip(f"{name} is not set")
