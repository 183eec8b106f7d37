"""A site on which questions have gone the whole way, with something in every table."""

from types import SimpleNamespace
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile

from curation.actions.disputes import dispute_verdict
from curation.actions.pools import screen_pool
from curation.actions.releases import seal_release
from curation.actions.screening import choose_models, screen_question
from curation.actions.submitting import submit_question
from curation.actions.uploads import keep_upload
from curation.screening.results import screening_of
from reviewers.actions.audits import give_finding, start_audit
from reviewers.actions.credentials import declare_conflict, state_credentials
from reviewers.actions.decisions import decide
from reviewers.actions.ledger import approve_awards
from reviewers.actions.prizes import award_prizes
from reviewers.actions.reviews import submit_review, take_next_question
from reviewers.models import PrizePlan
from reviewers.ranking import fingerprint, ranking
from stumper.accounts.actions.members import create_invitation
from stumper.accounts.actions.site import setup_token
from stumper.accounts.models import Role
from stumper.images import clean_image
from stumper.inference.actions.endpoints import try_model
from tests.factories import make_benchmark, make_member, make_model, make_question, make_user, work
from tests.pictures import png
from tests.reviewers.paying import batch_up, give_details, reported, uploaded

SECRET = "quokka"
HOSTILE = f"{SECRET} <script>alert(1)</script>"
ROLES = {
    "author": Role.CONTRIBUTOR,
    "other_author": Role.CONTRIBUTOR,
    "reviewer": Role.REVIEWER,
    "senior": Role.SENIOR_REVIEWER,
    "organiser": Role.ORGANISER,
    "researcher": Role.RESEARCHER,
}


def build_site(provider, size=1, name="Exam", awarded=True):
    benchmark = make_benchmark(name)
    people = {who: make_member(benchmark, role) for who, role in ROLES.items()}
    people["outsider"] = make_member(make_benchmark(f"Not {name}"), *Role)
    people["administrator"] = make_user(is_administrator=True)
    author, organiser = people["author"], people["organiser"]
    provider.options.answer = lambda model, text: f"{HOSTILE}\nAnswer: 1\nConfidence: 50%"
    panel = [make_model(provider, sees_images=True) for _ in range(size)]
    choose_models(actor=organiser, benchmark=benchmark, panel=panel, judge=None)

    image = clean_image(png())
    content = {"rationale": HOSTILE, "subject": HOSTILE, "image": image, "rationale_image": image}
    questions = [
        make_question(benchmark, author, text=f"{n} {HOSTILE}", **content) for n in range(size)
    ]
    for question in questions:
        screen_question(actor=author, question=question)
        token = create_invitation(
            actor=organiser, benchmark=benchmark, role="reviewer", uses=1, days=1
        )
        make_member(benchmark, Role.CONTRIBUTOR)
    trial = try_model(actor=people["administrator"], model=panel[0])
    work()
    for question in questions:
        submit_question(actor=author, question=question)
        for number, who in enumerate(("reviewer", "senior"), 1):
            taken = take_next_question(actor=people[who], benchmark=benchmark, round_number=number)
            submit_review(
                actor=people[who], assignment=taken, score=5, feedback=HOSTILE, note=HOSTILE
            )
        decide(actor=organiser, question=question, outcome="accepted", revision=1, message=HOSTILE)
        release = seal_release(actor=organiser, benchmark=benchmark, name=f"v{question.pk}")
    for question in questions:
        attempt = screening_of(question.current)["attempts"][0]
        dispute = dispute_verdict(actor=author, question=question, attempt=attempt, reason=HOSTILE)
    pool = screen_pool(actor=organiser, benchmark=benchmark, pool="accepted", model=panel[0])
    work()
    if awarded:
        plan = PrizePlan.of(benchmark)
        award_prizes(actor=organiser, benchmark=benchmark, shown=fingerprint(plan, ranking(plan)))
        approve_awards(actor=organiser, benchmark=benchmark)
        give_details(author, benchmark)
        payments = batch_up(organiser, benchmark)
        uploaded(organiser, benchmark, *(reported(each, HOSTILE) for each in payments))

    file = SimpleUploadedFile("set.csv", b"question,answer\n<script>x</script>,1\n")
    mine = {"benchmark": benchmark, "actor": people["reviewer"]}
    state_credentials(**mine, degree="PhD <script>", subjects="<script>", affiliation="")
    declare_conflict(**mine, party="<script> College")

    auditor = make_member(benchmark, Role.REVIEWER)
    audit = start_audit(actor=organiser, benchmark=benchmark, seed=1)
    for case in audit.cases.all():
        give_finding(actor=auditor, case=case, agrees=False, text=HOSTILE)

    rows = {
        "screening_attempt": attempt,
        "dispute": dispute,
        "pool": pool,
        "person": author,
        "draft": make_question(benchmark, author, text=question.current.text),
        "upload": keep_upload(actor=organiser, benchmark=benchmark, file=file),
        "question": question,
        "revision": question.current,
        "assignment": people["reviewer"].assignments.last(),
        "award": benchmark.awards.last(),
        "batch": benchmark.batches.last(),
        "results": benchmark.results_files.last(),
        "credentials": benchmark.credentials.get(),
        "conflict": benchmark.conflicts.get(),
        "audit": audit,
        "audit_case": case,
        "release": release,
        "invitation": benchmark.invitations.last(),
        "endpoint": panel[0].endpoint,
        "model": panel[0],
        "trial": trial,
    }
    ids = {"slug": benchmark.slug, "token": token, "setup_token": setup_token(), "round": 1}
    ids |= {"autosave": uuid4(), "image_name": image.name}
    return SimpleNamespace(people=people, ids=ids | {k: row and row.pk for k, row in rows.items()})
