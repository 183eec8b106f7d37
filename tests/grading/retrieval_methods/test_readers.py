import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.retrieval.methods import archives
from grading.retrieval.methods.archives import unpack
from grading.retrieval.methods.beir import Statistics, read_beir
from grading.retrieval.methods.data import Document
from grading.retrieval.methods.trec import read_qrels, read_run, run_lines
from stumper.errors import InputError


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


HEADER = "query-id\tcorpus-id\tscore\n"
FILES = {
    "corpus.jsonl": lines(
        {"_id": "문서 1", "title": "서울", "text": "김치\u2028맛"},
        {"_id": 2, "title": None, "text": "東京", "metadata": {}},
    ),
    "queries.jsonl": lines({"_id": "q 1", "text": "김치"}, {"_id": "unjudged", "text": "x"}),
    "qrels/test.tsv": HEADER + "q 1\t문서 1\t2\nq 1\t2\t0\n",
}
QRELS = {"q 1": {"문서 1": 2, "2": 0}}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def read(folder, changes=(), **options):
    return read_beir(write(folder, FILES | dict(changes)), **options)


def file(folder, text, name="file.txt"):
    return write(folder, {name: text}) / name


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed


def test_a_folder_gives_its_texts_statistics_and_rtebs_warning(tmp_path):
    dataset = read(tmp_path)
    documents = [Document("문서 1", "서울", "김치\u2028맛"), Document("2", "", "東京")]
    assert list(dataset.corpus.read()) == list(dataset.corpus.read()) == documents
    assert (dataset.queries, dataset.qrels) == ({"q 1": "김치"}, QRELS)
    assert dataset.statistics == Statistics(2, 1, 2, 1, 4.5, 2, 0)
    assert dataset.warnings == [
        "RTEB asks for at least 1,000 documents and 50 queries. This data set has 2 and 1."
    ]


@pytest.mark.parametrize(
    "text",
    [
        "q 1\t0\t문서 1\t2\nq 1\t0\t2\t0",
        "q 1 0 문서 1 2\r\n\r\nq 1  Q0  2  0\r\n",
        "\ufeffq 1\t문서 1\t2.0\nq 1\t2\t0\n",
        '"q 1"\t"0"\t"문서 1"\t"2"\nq 1\t0\t2\t0\t\n',
        "q 1\t문서 1\t2\t\nq 1\t2\t0\t\n",
        'q 1,문서 1,2\n"q 1";"2";"0"\n',
        "question_id\tpassage_id\tlabel\nq 1\t문서 1\t2\nq 1\t2\t0\n",
        "q 1;0;문서 1;2\n;;;\nq 1,Q0,2,0\n",
        "My judgements\nScore;Query ID;Doc ID\n2;q 1;문서 1\n;;\n0; q 1 ;2\n",
    ],
)
def test_judgements_are_read_however_they_were_saved(tmp_path, text):
    assert read(tmp_path, {"qrels/test.tsv": text}).qrels == QRELS


def test_the_query_ids_settle_a_line_that_could_be_split_two_ways(tmp_path):
    path = file(tmp_path, "q 0 0 part 1 1")
    assert read_qrels(path, {"q 0"})[0] == {"q 0": {"part 1": 1}}
    assert read_qrels(path, {"q"})[0] == {"q": {"0 part 1": 1}}
    with pytest.raises(InputError, match=r"Line 1: it is unclear"):
        read_qrels(path)


def test_a_missing_relevance_does_not_shift_the_columns(tmp_path):
    with pytest.raises(InputError, match='Line 1: "" is not a number'):
        read_qrels(file(tmp_path, "q\t0\t7\t\n"))


def test_three_columns_may_be_parted_by_spaces_and_an_id_may_hold_commas(tmp_path):
    text = "q a 1\nq 1 0 a,b,3 2\n"
    assert read_qrels(file(tmp_path, text))[0] == {"q": {"a": 1}, "q 1": {"a,b,3": 2}}
    with pytest.raises(InputError, match="expected query, 0, document"):
        read_qrels(file(tmp_path, "q 0 7\n"))


def test_a_query_without_a_relevant_document_is_reported(tmp_path):
    judgements = FILES["qrels/test.tsv"] + "unjudged\t2\t-1\n"
    assert '1, such as "unjudged"' in read(tmp_path, {"qrels/test.tsv": judgements}).warnings[0]


def test_a_few_dangling_ids_are_reported_with_their_lines(tmp_path):
    queries = {f"q{number}" for number in range(40)}
    text = HEADER + "q0\tgone\t1\n\nnobody\td\t1\n" + "".join(f"{q}\td\t1\n" for q in queries)
    qrels, warnings = read_qrels(file(tmp_path, text), queries, {"d"})
    assert (qrels.keys(), qrels["q0"]) == (queries, {"gone": 1, "d": 1})
    assert warnings == [
        'file.txt: judgements of unknown queries are left out: line 4 ("nobody").',
        'file.txt: judged documents are not in the corpus and count as missed: line 2 ("gone").',
    ]


def test_exact_repeats_count_once_and_are_reported(tmp_path):
    dataset = read(tmp_path, {name: text * 2 for name, text in FILES.items()})
    assert (len(list(dataset.corpus.read())), dataset.qrels) == (2, QRELS)
    assert 'corpus.jsonl: repeated records count once: line 3 ("문서 1"), line 4 ("2").' in (
        dataset.warnings
    )


@pytest.mark.parametrize(
    ("name", "more", "message"),
    [
        ("corpus.jsonl", lines({"_id": "2", "text": "x"}), 'Line 3: the id "2" is also on line 2'),
        ("corpus.jsonl", lines({"text": "x"}), 'Line 3: there is no "_id"'),
        ("corpus.jsonl", lines({"_id": "3", "body": "x"}), 'Line 3: there is no "text"'),
        ("corpus.jsonl", lines({"_id": "3", "text": ["x"]}), "must be text"),
        ("corpus.jsonl", lines({"_id": "a\tb", "text": "x"}), "an id is one line"),
        ("queries.jsonl", '{"_id": "3", "te', "3: not valid JSON"),
        ("qrels/test.tsv", "q 1\t2\t1", 'Line 4: "2" was already judged 0'),
        ("qrels/test.tsv", "q 1\t3\t1", r'1 of 3 lines .* line 4 \("3"\)'),
        ("qrels/test.tsv", "q 1\t2\t0.5", "Line 4: relevance is a small whole number"),
        ("qrels/test.tsv", "q 1\t2\t", 'Line 4: "" is not a number'),
    ],
)
def test_a_fault_is_refused_with_its_file_and_line(tmp_path, name, more, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(tmp_path, {name: FILES[name] + more})
    assert name.split("/")[-1] in str(refusal.value)


def test_the_split_is_test_or_the_only_one_or_must_be_chosen(tmp_path):
    assert read(tmp_path, {"qrels/dev.tsv": HEADER + "q 1\t2\t1"}).qrels == QRELS
    (tmp_path / "qrels/test.tsv").rename(tmp_path / "qrels/train.tsv")
    with pytest.raises(InputError, match="Choose one of: dev, train"):
        read_beir(tmp_path)
    assert read_beir(tmp_path, "train").qrels == QRELS
    (tmp_path / "qrels/dev.tsv").rename(tmp_path / "qrels/README.md")
    assert read_beir(tmp_path).qrels == QRELS


def test_a_split_that_the_folder_cannot_have_is_not_ignored(tmp_path):
    write(tmp_path, {name.replace("/test", ""): text for name, text in FILES.items()})
    with pytest.raises(InputError, match='no split "dev"'):
        read_beir(tmp_path, "dev")


def test_a_deep_run_keeps_its_best_results_and_still_refuses_a_repeat(tmp_path):
    scores = {f"d{number}": number * 37 % 11 for number in range(100)}
    text = "".join(f"q Q0 {name} 1 {value} r\n" for name, value in scores.items())
    best = sorted(scores, key=lambda name: (scores[name], name), reverse=True)[:3]
    assert list(read_run(file(tmp_path, text), depth=3).ranking["q"]) == best
    with pytest.raises(InputError, match='Line 101: "d0" is a result of "q" twice'):
        read_run(file(tmp_path, text + "q Q0 d0 1 99 r\n"), depth=3)


IDS = st.text('a0Q #"한日\u3000', min_size=1, max_size=5).filter(lambda id: id == id.strip())


@settings(max_examples=60)
@given(st.dictionaries(IDS, st.dictionaries(IDS, st.floats(-9, 9), min_size=1), min_size=1))
def test_a_run_that_is_written_reads_back_the_same(tmp_path_factory, ranking):
    path = file(tmp_path_factory.getbasetemp(), "".join(run_lines(ranking, "my run")), "run.txt")
    assert read_run(path).ranking == ranking


def test_a_run_is_ordered_by_score_and_not_by_its_rank_column(tmp_path):
    text = "q 1 Q0 문서 1 1 0.5 r\nq 1 Q0 a 2 0.5 r\nq 1 Q0 b 3 9e-1 r\nother Q0 a 1 1 r\n"
    run = read_run(file(tmp_path, text), ["q 1", "q 2"], depth=2)
    assert list(run.ranking["q 1"]) == ["b", "문서 1"]
    assert 'line 4 ("other")' in run.warnings[0]
    assert "without results count 0 (1)" in run.warnings[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q Q0 a 1 1 r\nq Q0 a 2 0 r", 'Line 2: "a" is a result of "q" twice'),
        ("q Q0 a 1 nan r", "not a number"),
        ("q Q0 a 1 0,5 r", '"0,5" is not a number'),
        ("q 0 a 1", "expected query, Q0"),
        ("q Q0 z 1 1 r", r'line 1 \("z"\)'),
        ("", "no result"),
        ("x" * 20_000, "characters long"),
        ("한".encode("euc-kr"), "not UTF-8"),
    ],
    ids=range(8),
)
def test_a_faulty_run_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_run(file(tmp_path, text), ["q"], {"a"})


def test_a_zip_gives_the_data_set_and_writes_nothing_else(tmp_path):
    files = {f"../My set/{name}": text for name, text in FILES.items()}
    files |= {"__MACOSX/My set/qrels/._test.tsv": "x", "../readme.txt": "x"}
    assert read_beir(unpack(zipped(files), tmp_path / "set")).qrels == QRELS
    written = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.*")}
    assert written == {f"set/{name}" for name in FILES}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"corpus.jsonl": "0" * 100_000}, "would unpack to 100,000 bytes"),
        (dict.fromkeys(map(str, range(1001)), ""), "over 1,000 entries"),
        ({"a/corpus.jsonl": "", "b/corpus.jsonl": ""}, "corpus.jsonl twice"),
        ({"readme": ""}, "holds no corpus.jsonl"),
        (None, "cannot be unpacked"),
    ],
)
def test_a_zip_past_its_limits_is_refused_before_it_is_unpacked(
    tmp_path, monkeypatch, files, message
):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 1000)
    with pytest.raises(InputError, match=message):
        unpack(zipped(files) if files else io.BytesIO(b"no zip"), tmp_path)
    assert not list(tmp_path.iterdir())
