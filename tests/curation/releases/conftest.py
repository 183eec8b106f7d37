from itertools import count

import pytest

from curation.actions.releases import seal_release


@pytest.fixture
def seal(benchmark, organiser):
    """Seals v2, v3 and so on."""
    numbers = count(2)
    return lambda **recipe: seal_release(
        actor=organiser, benchmark=benchmark, name=f"v{next(numbers)}", **recipe
    )
