import re
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from curation.actions.questions import revise_question
from curation.models import State
from stumper.accounts.models import Role
from tests.factories import make_content, make_member, make_question
from tests.pictures import png


def test_nobody_reads_or_replaces_another_persons_text(client, benchmark, contributor):
    editor, kept = reverse("question-new", args=[benchmark.slug]), str(uuid4())
    client.force_login(contributor)
    client.post(f"{editor}autosave/", {"autosave": kept, "text": "Mine\0 alone"})
    seen = contributor.autosaves.get().version

    client.force_login(make_member(benchmark, Role.CONTRIBUTOR, Role.ORGANISER))
    assert "Mine" not in client.get(editor, {"autosave": kept}).text
    saved = client.post(f"{editor}autosave/", {"autosave": kept, "seen": seen, "text": "Theirs"})
    client.post(reverse("autosave-discard", args=[benchmark.slug, kept]))
    assert saved.json()["autosave"] != kept
    assert contributor.autosaves.get().values["text"] == "Mine alone"


def test_old_unfinished_text_does_not_silently_replace_a_newer_revision(
    client, benchmark, contributor
):
    question = make_question(benchmark, contributor)
    editor = reverse("question-edit", args=[benchmark.slug, question.pk])
    client.force_login(contributor)
    kept = client.post(f"{editor}autosave/", {"text": "Old", "based_on": 1}).json()["autosave"]
    revise_question(actor=contributor, question=question, content=make_content(), based_on=1)
    assert client.get(editor, {"autosave": kept}).context["based_on"] == "1"


def test_a_previewed_image_is_served_to_its_sender_alone(client, benchmark, contributor):
    client.force_login(contributor)
    sent = {"image": SimpleUploadedFile("a.png", png())}
    saved = client.post(reverse("question-new-autosave", args=[benchmark.slug]), sent)
    [address] = re.findall(r'src="([^"]+)"', saved.json()["preview"])
    assert client.get(address)["Content-Type"] == "image/png"
    client.force_login(make_member(benchmark, Role.CONTRIBUTOR))
    assert client.get(address).status_code == 404


def test_the_editor_says_at_once_if_it_will_not_be_able_to_save(client, benchmark, contributor):
    client.force_login(contributor)
    for state, is_told in ((State.ROUND_1, True), (State.TOO_EASY, False)):
        question = make_question(benchmark, contributor, state)
        page = client.get(reverse("question-edit", args=[benchmark.slug, question.pk]))
        assert ("cannot be revised" in page.text) == is_told
