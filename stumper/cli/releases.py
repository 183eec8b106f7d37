"""`stumper release` and `stumper export`."""

from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from curation import exports
from curation.actions.releases import seal_release, show_sample
from curation.models import Release
from curation.releases import descriptions
from curation.releases.card import change_log_lines
from curation.releases.differences import Difference, change_log, diff, in_words
from curation.releases.files import export_file, export_folder
from curation.releases.parts import parts_of
from curation.releases.planning import TEMPLATED, Recipe, plan_release
from curation.releases.statistics import Mix, mix_of, side_by_side, strata_of
from grading.exports.typesetting import Table, as_text
from stumper.accounts.models import User
from stumper.cli.acting import act_on
from stumper.cli.finding import find_release
from stumper.cli.output import present, say, write
from stumper.errors import InputError
from stumper.plain_text import one_line


def _find(arguments: Namespace, name: str) -> tuple[User, Release]:
    if not name:  # It would mean the newest, which may be private.
        raise InputError("The release's name is empty.")
    return find_release(Namespace(benchmark=arguments.benchmark, release=name))


def export(arguments: Namespace) -> None:
    kind, output = arguments.format, arguments.output
    if kind in ("hf", "zip") and (arguments.release is None or output is None):
        raise InputError(f"--format {kind} needs --release and --output.")
    if arguments.release is None:
        records = exports.question_records(*act_on(arguments.benchmark))
        write((exports.as_csv if kind == "csv" else exports.as_json_lines)(records), output)
        return
    actor, release = _find(arguments, arguments.release)
    if kind == "hf":
        export_folder(actor, release, output)
    else:
        write(export_file(actor, release, kind), output)


def _recipe(arguments: Namespace) -> dict[str, Any]:
    plain = ("private_percent", "seed", "publish", "publish_all")
    reasons = {"remove": arguments.remove, "readd": arguments.readd, "notes": arguments.note}
    return {name: getattr(arguments, name) for name in plain} | {
        name: dict(pairs) for name, pairs in reasons.items()
    }


def _mix_lines(columns: list[str], mixes: list[Mix]) -> Iterable[str]:
    for heading, rows in side_by_side(*mixes).items():
        cells = [[name, *(f"{count:,}" for count in counts)] for name, counts in rows]
        yield from ("\n", *as_text(Table([heading, *columns], cells, 1)))


def _change_lines(changes: Iterable[Difference]) -> Iterable[str]:
    return (one_line(f"{each.label}: {each.uid} {each.reason}") + "\n" for each in changes)


def preview(arguments: Namespace) -> None:
    _, benchmark = act_on(arguments.benchmark)
    plan = plan_release(benchmark, Recipe(**_recipe(arguments)))
    parts = parts_of(benchmark, plan)
    lines = []
    for part in parts:
        lines.append(
            f"{part.side.capitalize()}: {len(part.entries):,} ({in_words(part.changes)})\n"
        )
        lines += _change_lines(each for each in part.changes if each.kind != "added" or each.reason)
    mixes = [mix_of(strata_of(part.entries)) for part in parts]
    lines += _mix_lines([part.side.capitalize() for part in parts], mixes)
    closing = plan.obstacle or f"Nothing is sealed yet. Fingerprint: {plan.fingerprint}"
    lines += [f"\n{one_line(said)}\n" for said in (*plan.warnings, closing)]
    present(arguments, descriptions.describe_plan(plan, parts), lines)


def seal(arguments: Namespace) -> None:
    actor, benchmark = act_on(arguments.benchmark)
    named = {name: getattr(arguments, name) for name in ("name", "description", "fingerprint")}
    sealed = seal_release(actor=actor, benchmark=benchmark, **named, **_recipe(arguments))
    described = descriptions.describe_sealed(sealed)
    if held := described["held_back"]:
        say(f"Held back from both parts: {len(held):,}. `stumper release preview` says why.")
    if templated := described["templated"]:
        say(TEMPLATED.format(templated))
    present(arguments, described, _listed(benchmark.releases.filter(pk__gte=sealed.pk)))
    if benchmark.runs.exists():
        from stumper.cli.rescoring import rescore_quietly  # It loads the engine and NumPy.

        rescore_quietly(benchmark)


def _listed(releases: Iterable[Release]) -> Iterable[str]:
    rows = [
        [
            *(each.name, "private" if each.is_private else "public", f"{each.sealed_at:%Y-%m-%d}"),
            *(each.content_hash[:12], f"{each.size:,}"),
        ]
        for each in sorted(releases, key=lambda each: each.pk)
    ]
    return as_text(Table(["Release", "Side", "Sealed", "Hash", "Questions"], rows, 4))


def list_releases(arguments: Namespace) -> None:
    releases = act_on(arguments.benchmark)[1].releases.order_by("pk")
    described = [descriptions.describe_release(each) for each in releases]
    present(arguments, {"releases": described}, _listed(releases))


def show(arguments: Namespace) -> None:
    _, release = _find(arguments, arguments.name)
    described = descriptions.describe_in_full(release, may_read=True)
    lines = [*_listed([release]), *_mix_lines(["Questions"], [described["mix"]])]
    lines += [f"\nSample, public for ever: {one_line(s['id'])}\n" for s in described["samples"]]
    present(arguments, described, lines)


def log(arguments: Namespace) -> None:
    _, release = _find(arguments, arguments.name)
    present(
        arguments, descriptions.describe_changes(change_log(release)), change_log_lines(release)
    )


def compare(arguments: Namespace) -> None:
    changes = diff(_find(arguments, arguments.old)[1], _find(arguments, arguments.new)[1])
    lines = [*_change_lines(changes), f"{in_words(changes).capitalize()}.\n"]
    present(arguments, descriptions.describe_changes(changes), lines)


def sample(arguments: Namespace) -> None:
    actor, release = _find(arguments, arguments.name)
    show_sample(actor=actor, release=release, uid=arguments.id)
    show(arguments)
