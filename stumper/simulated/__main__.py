"""Serve the simulated provider until interrupted."""

import argparse
import asyncio
import contextlib
import sys

from stumper import simulated
from stumper.simulated.options import Options
from stumper.simulated.provider import Provider
from stumper.simulated.server import serve

FLAGS = (
    ("port", "N", "0 picks a free port; the base URL is printed once listening"),
    ("latency", "S", "median seconds before a reply"),
    ("jitter", "SIGMA", "sigma of a log-normal factor on the latency"),
    ("fail_429", "P", "share of requests refused with Retry-After: 1"),
    ("fail_500", "P", "share of admitted requests that get a 500"),
    ("drop", "P", "share of admitted requests whose connection is dropped"),
    ("truncate", "P", "share of replies that are empty, with finish_reason length"),
    ("max_concurrency", "N", "429 above this many requests in flight; 0 is no limit"),
    ("rpm", "N", "429 above this many requests in any 60 s; 0 is no limit"),
    ("seed", "N", "seed for answers and faults"),
    ("accuracy", "P", "share of sums answered rightly"),
)


def parse_options() -> Options:
    parser = argparse.ArgumentParser(
        prog="python -m stumper.simulated",
        description=simulated.__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    defaults = Options(port=8900)
    for name, metavar, text in FLAGS:
        default = getattr(defaults, name)
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=type(default),
            default=default,
            metavar=metavar,
            help=f"{text} (default %(default)s)",
        )
    parser.add_argument("--api-key", metavar="KEY", help="any other key gets a 401")
    return Options(**vars(parser.parse_args()))


async def serve_forever(provider: Provider) -> None:
    async with serve(provider):
        print(provider.url, flush=True)
        await asyncio.Event().wait()


def main() -> None:
    try:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(serve_forever(Provider(parse_options())))
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen: {error}")


if __name__ == "__main__":
    main()
