import argparse
from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import COUNT, Parser, add_json, bounded, command

EVAL_BENCHMARK = "eval-retrieval"
FOLDER = "a folder or zip with corpus.jsonl, queries.jsonl and qrels/test.tsv"


def add(commands: Any) -> None:
    parser = commands.add_parser("retrieval", help="benchmark retrievers and rerankers")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def in_benchmark(name: str, handler: str, summary: str, *, of_dataset: bool = False) -> Parser:
        each = command(commands, name, f"retrieval_{handler}", summary)
        if of_dataset:
            each.add_argument("dataset", metavar="DATASET", help="its name")
        each.add_argument("--benchmark", default=EVAL_BENCHMARK, metavar="SLUG")
        add_json(each)
        return each

    each = command(commands, "eval", "retrieval_runs.evaluate", "import, run and report")
    add_files(each)
    add_model(each)
    add_json(each)

    each = in_benchmark("import", "sets.import_files", "add a data set, private unless --open")
    add_files(each)
    each.add_argument("--open", action="store_true", help="researchers may read it, for good")
    each.add_argument("--group", action="append", default=[], metavar="NAME")
    each.add_argument("--description", default="", metavar="TEXT")
    each.add_argument("--sample", action="append", default=[], metavar="QUERY_ID")

    in_benchmark("list", "sets.list_all", "data sets and their runs")
    add_model(in_benchmark("run", "runs.run_stored", "run a model on a data set", of_dataset=True))

    each = in_benchmark("upload", "sets.upload", "score a TREC run file", of_dataset=True)
    each.add_argument("file", type=Path)
    each.add_argument("--name", required=True, help="of the system that made it")

    each = in_benchmark("board", "sets.board", "rank retrievers over data sets")
    each.add_argument("--group", default="", metavar="NAME")
    each.add_argument("--access", default="", choices=["open", "private"])
    add_output(each, "csv", "markdown", "latex")

    each = in_benchmark("rerankers", "sets.rerankers", "the reranker table", of_dataset=True)
    each.add_argument("--sort", default="", metavar="FIGURE", help="such as accuracy_at_1")
    add_output(each, "csv", "markdown", "latex", "plot")

    each = command(commands, "export", "retrieval_sets.export", "write a TREC run file")
    each.add_argument("run", type=COUNT, metavar="ID")
    each.add_argument("--output", type=Path, metavar="FILE")

    each = command(commands, "work", "retrieval_runs.work", "carry out one run that is waiting")
    each.add_argument("--parent", type=int, help=argparse.SUPPRESS)


def add_files(parser: Parser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help=FOLDER)
    add("--split", metavar="NAME", help="of the judgements; test by default")
    add("--name", help="of the data set; by default the folder's")
    add("--language", default="en", metavar="CODE", help="for BM25's stems and stop words")


def add_model(parser: Parser) -> None:
    add = parser.add_argument
    add("--model", metavar="NAME", help="bm25 (the default), a local model, or an endpoint's")
    add("--base-url", help="of an embeddings endpoint; the key is OPENAI_API_KEY")
    add("--query-prefix", metavar="TEXT")
    add("--document-prefix", metavar="TEXT")
    add("--batch-size", type=bounded(int, 1, 2048), metavar="N", help="texts in one request")
    add("--max-characters", type=COUNT, metavar="N", help="cut texts that go to an endpoint")
    add("--revision", metavar="LABEL", help="tells new weights from old under the same name")
    add = parser.add_argument_group("reranking the results of --model").add_argument
    add("--reranker", metavar="NAME", help="a local cross-encoder, or an endpoint's model")
    add("--reranker-url", help="of a rerank endpoint; the key is RERANK_API_KEY")
    add("--reranker-revision", metavar="LABEL", help="like --revision, for the reranker")
    add("--wire", choices=["cohere", "tei"], help="that endpoint's format; cohere by default")
    add("--depth", type=bounded(int, 1, 100), metavar="N", help="documents for each query")


def add_output(parser: Parser, *formats: str) -> None:
    parser.add_argument("--format", choices=formats)
    parser.add_argument("--output", type=Path, metavar="FILE")
    parser.add_argument("--publish", action="store_true", help="show the table to visitors")
