"""`stumper eval` in this process: sealed releases, mapped columns and shared addresses."""

from curation.models import Revision
from stumper.inference.models import Endpoint
from tests.releasing import make_split


def test_each_part_of_a_split_is_run_and_ranked(stumper, provider, benchmark, organiser):
    make_split(benchmark, organiser, 30, 40)
    exam = f"--benchmark {benchmark.slug} --json"
    command = f"eval {exam} --model m --base-url {provider.url}"
    assert (stumper(command)["release"], len(provider.requests)) == ("v1", 18)
    private = stumper(f"{command} --release v1-private")
    [entry] = stumper(f"leaderboard {exam}")["entries"]
    assert entry["private"]["figures"]["accuracy_all"] == round(private["accuracy_all"], 1)
    assert "Leave out --max-samples" in stumper(f"{command} --max-samples 3", status=2)
    assert len(provider.requests) == 30


def test_every_column_that_is_mapped_to_one_field_is_read(stumper, provider, tmp_path):
    (tmp_path / "q.csv").write_text("question,red,green,blue,answer\nThe sky?,rose,lime,azure,C\n")
    columns = "--column choices=red --column choices=green --column choices=blue"
    stumper(f"eval q.csv {columns} --model m --base-url {provider.url} --estimate")
    assert Revision.objects.get().choices == ["rose", "lime", "azure"]


def test_a_reranker_at_the_same_address_keeps_its_own_key(stumper, provider, tmp_path):
    reranking = Endpoint.objects.create(
        base_url=provider.url, key_variable="RERANK_API_KEY", is_for_commands=True
    )
    (tmp_path / "q.csv").write_text("question,answer\nWhat is 1 + 2?,3\n")
    stumper(f"eval q.csv --model m --base-url {provider.url} --estimate")
    reranking.refresh_from_db()
    assert (reranking.key_variable, Endpoint.objects.count()) == ("RERANK_API_KEY", 2)
