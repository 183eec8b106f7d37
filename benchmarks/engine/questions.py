"""Files of sums, which the simulated provider can answer."""

import json
import random
from pathlib import Path

PADDING = "Read the problem with care, and work it out step by step. " * 10


def write_sums(folder: Path, count: int, *, image_side: int = 0) -> Path:
    """Questions of about 600 characters, each with its own image of noise if a size is given."""
    path, numbers = folder / f"sums-{count}-{image_side}.jsonl", random.Random(0)
    with path.open("w") as file:
        for index in range(count):
            a, b = 10**6 + index, numbers.randrange(10**6)
            row = {"id": f"q{index}", "question": f"{PADDING}What is {a} + {b}?"}
            if image_side:
                row["image"] = _write_noise(folder / f"{index}.png", image_side, numbers).name
            print(json.dumps({**row, "answer": str(a + b)}), file=file)
    return path


def _write_noise(path: Path, side: int, numbers: random.Random) -> Path:
    from PIL import Image

    Image.frombytes("L", (side, side), numbers.randbytes(side**2)).save(path, compress_level=0)
    return path
