"""What a call to the Python sandbox costs.

python benchmarks/sandbox.py
"""

import asyncio
import resource
import time
from statistics import median

from stumper.inference.sandbox import check_sandbox, run_python

CALLS = {
    "`1 + 1`": ("1 + 1", 100),
    "importing NumPy": ("import numpy", 20),
    "importing SymPy": ("import sympy; sympy.sqrt(8)", 10),
}


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


async def measure(code: str, count: int) -> str:
    seconds, worked = [], processor_time()
    for _ in range(count):
        started = time.perf_counter()
        assert (await run_python(code)).ok
        seconds.append(time.perf_counter() - started)
    return f"{1000 * median(seconds):.0f} | {1000 * (processor_time() - worked) / count:.0f}"


def main() -> None:
    started = time.perf_counter()
    check_sandbox()
    print(f"The self-check took {time.perf_counter() - started:.2f} s.\n")
    print("| call | median ms | processor ms |\n|---|---|---|")
    for name, (code, count) in CALLS.items():
        print(f"| {name} | {asyncio.run(measure(code, count))} |", flush=True)


if __name__ == "__main__":
    main()
