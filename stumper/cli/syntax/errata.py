from typing import Any

from stumper.cli.syntax.parts import COUNT, Parser, add_benchmark, add_json, command

KINDS = ("wrong_key", "ambiguous", "searchable", "other")
STATUSES = ("with_author", "with_reviewer", "upheld", "rejected", "unremedied")


def add(commands: Any) -> None:
    parser = commands.add_parser("errata", help="report errors, rule on them and mend questions")
    steps = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def step(name: str, handler: str, summary: str) -> Parser:
        each = command(steps, name, f"errata.{handler}", summary)
        add_json(each)
        return each

    def on_benchmark(name: str, handler: str, summary: str) -> Parser:
        each = step(name, handler, summary)
        add_benchmark(each)
        return each

    def on_question(name: str, handler: str, summary: str) -> Parser:
        each = on_benchmark(name, handler, summary)
        each.add_argument("question", metavar="ID", help="as in exports")
        return each

    def on_report(name: str, handler: str, summary: str) -> Parser:
        each = step(name, handler, summary)
        each.add_argument("report", type=COUNT, metavar="NUMBER")
        return each

    on_benchmark("list", "list_reports", "the reports").add_argument("--status", choices=STATUSES)
    on_benchmark("check", "check", "raise questions that the stored runs call into doubt")

    report = on_question("report", "report", "report an error in a released question")
    report.add_argument("--kind", choices=KINDS, required=True)
    report.add_argument("--evidence", required=True, metavar="TEXT")
    report.add_argument("--key", default="", help="the right answer, for a wrong key")

    on_report("show", "show", "a report and its claims")
    on_report("bounty", "bounty", "award an upheld report's bounty")
    reject = on_report("reject", "rule", "rule that there is no error")
    reject.set_defaults(kind=None, key="", claim=None)
    uphold = on_report("uphold", "rule", "rule that there is an error")
    uphold.add_argument("--kind", choices=KINDS, help="if it is not the one reported")
    uphold.add_argument("--key", default="", help="the right answer, for a wrong key")
    uphold.add_argument("--claim", type=COUNT, help="the earliest claim that shows the error")

    correct = on_question("correct", "correct", "give an accepted question a new revision")
    correct.add_argument("--key", help="the new key")
    correct.add_argument("--text", help="the new wording")
    correct.add_argument("--rationale", help="the new rationale")
    retire = on_question("retire", "amend", "leave a question out of later releases")
    reinstate = on_question("reinstate", "amend", "bring a retired question back")
    for each in (reject, uphold, correct, retire, reinstate):
        each.add_argument("--reason", required=True, metavar="TEXT", help="readers see it")
