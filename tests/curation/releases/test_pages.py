"""Releases in the browser, the API and on the command line."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from curation.actions.releases import show_sample
from stumper.accounts.audit import events_of
from stumper.cli import releases as commands
from stumper.cli.syntax import build_parser
from tests.api.conftest import Api
from tests.releasing import ids_in, load, make_split, unlike


def test_a_researcher_gets_statistics_and_samples_of_a_private_release_and_no_more(
    client, benchmark, organiser, researcher, seal
):
    categories = ["Math"] * 12 + ["Physics"] * 10 + ["Rare"]
    contents = {f"q{n}": unlike(n, category=name) for n, name in enumerate(categories)}
    load(organiser, benchmark, **contents)
    private = seal(private_percent=100, description="Hard sums")
    show_sample(actor=organiser, release=private, uid="q0")
    public = seal()

    client.force_login(researcher)
    page, api = client.get(reverse("release", args=["exam", private.pk])).text, Api(researcher)
    described = api("GET", f"releases/{private.pk}/").json()
    assert described["mix"]["category"] == {"Math": 12, "All others": 11}
    for text in (page, json.dumps(described)):
        assert "Hard sums" in text and "Rare" not in text
        assert [uid for uid, content in contents.items() if content.text[:20] in text] == ["q0"]

    closed = [f"{private.pk}/export/?format={kind}" for kind in ("zip", "csv", "jsonl")]
    closed += [f"{private.pk}/changes/", f"{public.pk}/changes/?since={private.pk}"]
    for path in closed:
        assert client.get(reverse("releases", args=["exam"]) + path).status_code == 404
        assert api("GET", f"releases/{path}").status_code == 404
    assert api("POST", f"releases/{private.pk}/samples/", {"id": "q1"}).status_code == 404


def test_an_export_of_a_private_release_goes_on_record(client, benchmark, organiser):
    _, private = make_split(benchmark, organiser, 4)
    client.force_login(organiser)
    response = client.get(reverse("release-export", args=["exam", private.pk]) + "?format=zip")
    assert response.getvalue().startswith(b"PK")
    assert events_of(private).get(kind="release.exported").actor == organiser


def test_the_page_seals_only_what_it_has_shown(client, benchmark, organiser):
    load(organiser, benchmark, **{f"a:{n}": unlike(n) for n in range(5)})
    client.force_login(organiser)
    url = reverse("release-new", args=["exam"])
    values = {"name": "v1", "private_percent": 50, "remove": "a:0: Dull: very"}
    values["fingerprint"] = client.post(url, values).context["plan"].fingerprint
    changed = client.post(url, values | {"private_percent": 0})
    assert "since the preview" in changed.text and not changed.context["plan"].private
    assert not benchmark.releases.exists()
    assert client.post(url, values).status_code == 302
    assert [each.size for each in benchmark.releases.all()] == [2, 2]


def test_the_api_previews_seals_and_compares(benchmark, organiser):
    public, _ = make_split(benchmark, organiser, 6)
    api, body = Api(organiser), {"name": "v2", "remove": {(uid := ids_in(public)[0]): "Dull"}}
    preview = api("POST", "releases/preview/", body).json()
    assert (preview["public"]["size"], preview["private"]["size"]) == (2, 3)
    sealed = api("POST", "releases/", body | {"fingerprint": preview["fingerprint"]}).json()
    assert (sealed["previous"], sealed["private_part"]["name"]) == (public.pk, "v2-private")
    changes = api("GET", f"releases/{sealed['id']}/changes/").json()["results"]
    assert changes == preview["public"]["changes"]
    assert [(c["id"], c["change"], c["reason"]) for c in changes] == [(uid, "removed", "Dull")]
    for bad in ({"remove": {uid: "\0"}}, {"remove": [uid]}, {"seed": -1}, {"name": "v2"}):
        assert api("POST", "releases/", {"name": "v3"} | bad).status_code == 400


@pytest.mark.parametrize("prefix", ["", "api-"])
def test_no_page_makes_more_queries_for_more_changes(client, benchmark, organiser, seal, prefix):
    make_split(benchmark, organiser, 4, 100)
    client.force_login(organiser)
    counts = []
    for size in (2, 5):
        contents = {f"{size}-{n}": unlike(100 * size + n) for n in range(size)}
        load(organiser, benchmark, **contents, **{f"q{n}": unlike(10 * size + n) for n in range(4)})
        release = seal()
        release = getattr(release, "private_part", release)
        for uid in contents:
            show_sample(actor=organiser, release=release, uid=uid)
        get = (lambda url: Api(organiser)("GET", url)) if prefix else client.get
        with CaptureQueriesContext(connection) as queries:
            for name in ("release", "release-changes"):
                assert get(reverse(prefix + name, args=["exam", release.pk])).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_commands_preview_seal_and_compare(benchmark, organiser, administrator, capsys):
    def run(*words):
        arguments = build_parser().parse_args([*words, "--benchmark", "exam"])
        getattr(commands, arguments.handler.partition(".")[2])(arguments)
        return capsys.readouterr().out

    load(organiser, benchmark, **{f"q{n}": unlike(n) for n in range(8)})
    assert "Private: 2 (2 added)" in run("release", "preview", "--private-percent", "25")
    sealed = json.loads(run("release", "seal", "v1", "--private-percent", "25", "--json"))
    assert (sealed["size"], sealed["private_part"]["size"]) == (6, 2)
    shown, secret = (
        json.loads(run("export", "--release", name).splitlines()[0])["id"]
        for name in ("v1", "v1-private")
    )
    assert f"ever: {secret}" in run("release", "sample", "v1-private", secret)
    run("release", "seal", "v2", "--remove", shown, "Dull")
    assert run("release", "diff", "v1", "v2") == (
        f"removed: {shown} Dull\nadded: {secret}\n1 removed, 1 added.\n"
    )
    assert "Since v1: 1 removed, 1 added." in run("release", "log", "v2")
    assert len(json.loads(run("release", "list", "--json"))["releases"]) == 4
    assert len(run("export", "--format", "csv").splitlines()) == 9
