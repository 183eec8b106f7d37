"""Questions at each stage, with all that is said about them."""

from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.signing import Signer

from curation.actions.amendments import content_of, propose_correction
from curation.actions.autosaves import keep_text
from curation.actions.coauthors import set_coauthor
from curation.actions.disputes import decide_dispute, dispute_verdict
from curation.actions.pools import screen_pool
from curation.actions.questions import create_question
from curation.actions.releases import seal_release
from curation.actions.screening import screen_question
from curation.actions.submitting import submit_question
from curation.actions.uploads import keep_upload
from curation.models import Screening
from reviewers.actions import audits
from reviewers.actions.decisions import decide, reverse_decision
from reviewers.actions.discussion import comment_as_reviewer
from reviewers.actions.reviews import (
    save_draft,
    set_review_policy,
    solve_first,
    submit_review,
    take_next_question,
)
from reviewers.errata.actions import answer_report, report_error, rule_on_report
from tests.factories import make_content, work
from tests.sealed.secrets import (
    AUDITOR,
    AUTHOR,
    ORGANISER,
    OTHER_AUTHOR,
    OWNERS,
    READERS,
    RESEARCHER,
    REVIEWER,
    REVIEWERS,
    SENIOR,
    hostile,
)
from tests.sealed.site import filler, overwrite


def screened(site, topic, seers, key_seers=None):
    author = site.people["author"]
    content = site.content(topic, seers, key_seers)
    site.expect_replies(topic, seers if key_seers is None else key_seers, True)
    question = create_question(actor=author, benchmark=site.benchmark, content=content)
    screen_question(actor=author, question=question)
    work()
    question.refresh_from_db()
    return question


def review(site, question, topic):
    submit_question(actor=question.author, question=question)
    inner = REVIEWER | SENIOR | ORGANISER
    for number, who in enumerate(("reviewer", "senior"), 1):
        taken = take_next_question(**site.by(who), round_number=number)
        mine = {"actor": site.people[who], "assignment": taken}
        later = inner if number == 1 else SENIOR | ORGANISER
        solve_first(**mine, answer=site.secret(f"{topic}: {who}'s solution", later))
        aside = site.secret(f"{topic}: {who}'s private comment", inner)
        comment_as_reviewer(**mine, text=aside, is_private=True)
        feedback = site.secret(f"{topic}: {who}'s feedback", later | AUTHOR)
        note = site.secret(f"{topic}: {who}'s note", later)
        submit_review(**mine, score=5, feedback=feedback, note=note)
        site.rows[f"{topic}_{who}_assignment"] = taken
    deciding = {"actor": site.people["organiser"], "question": question, "revision": 1}
    message = site.secret(f"{topic}: decision", OWNERS)
    refusal = decide(**deciding, outcome="rejected", message=message)
    reversal = site.secret(f"{topic}: reversal", OWNERS)
    reverse_decision(actor=site.people["organiser"], decision=refusal, message=reversal)
    decide(**deciding, outcome="accepted", message=message)


def write_and_review(site):
    set_review_policy(**site.by("organiser"), solves_first=True)
    released = screened(site, "public", OWNERS | REVIEWERS | READERS)
    review(site, released, "public")
    site.import_some("open", READERS | REVIEWERS, range(4))
    site.rows |= {"released": released, "released_revision": released.current}
    site.rows["first_release"] = seal_release(**site.by("organiser"), name=hostile("v1"))

    question = screened(site, "private", OWNERS | REVIEWERS)
    review(site, question, "private")
    site.deepen(question.current.attempts.first(), "private screening", OWNERS | REVIEWERS)
    site.rows |= {"question": question, "revision": question.current}
    site.rows["assignment"] = site.rows["private_reviewer_assignment"]


def question_the_keys(site):
    people, secret, question = site.people, site.secret, site.rows["question"]
    author, parties = people["author"], OWNERS | AUDITOR
    case = site.rows["audit"].cases.get(revision=question.current)
    auditing = {"actor": people["auditor"], "case": case, "agrees": False}
    audits.give_finding(**auditing, text=secret("objection", parties))
    audits.answer_objection(actor=author, case=case, agrees=False, text=secret("rebuttal", parties))
    audits.give_final_word(**auditing, text=secret("final word", parties))

    for name, actor, revision, claimants, readers in (
        ("report", "senior", question.current, SENIOR, REVIEWERS),
        (
            "public_report",
            "researcher",
            site.rows["released_revision"],
            RESEARCHER,
            REVIEWERS | READERS,
        ),
    ):
        known = parties | claimants
        report = report_error(
            actor=people[actor],
            revision=revision,
            kind="wrong_key",
            evidence=secret(f"{name}: evidence", known),
            proposed_key=secret(f"{name}: proposed key", known),
        )
        answer_report(
            actor=author, report=report, agrees=False, text=secret(f"{name}: answer", known)
        )
        overwrite(site.benchmark.error_reports.all(), reviewer=people["auditor"])
        rule_on_report(
            actor=people["auditor"],
            report=report,
            upholds=True,
            text=secret(f"{name}: ruling", known | readers),
            right_key=secret(f"{name}: right key", known | readers),
        )
        site.rows[name] = report
    images = {
        name: site.secrets.image(f"proposed {name}", OWNERS)
        for name in ("image", "rationale_image")
    }
    proposal = propose_correction(
        actor=author,
        question=question,
        content=content_of(question.current, answer=secret("proposed key", OWNERS), **images),
        based_on=1,
        reason=secret("reason for a proposal", OWNERS),
    )
    site.rows |= {"audit_case": case, "proposal": proposal}


def leave_things_unfinished(site):
    people, secret = site.people, site.secret
    author, organiser = people["author"], people["organiser"]
    blind = screened(site, "blind", OWNERS | REVIEWER, OWNERS)
    submit_question(actor=author, question=blind)
    taken = take_next_question(**site.by("reviewer"), round_number=1)
    site.rows["blind_assignment"], site.rows["blind_revision"] = taken, blind.current
    site.rows["blind"] = blind
    typed = {"feedback": secret("unsent review", REVIEWER)}
    save_draft(actor=people["reviewer"], assignment=taken, values=typed)

    draft = screened(site, "draft", OWNERS)
    attempt = draft.current.attempts.get()
    dispute = dispute_verdict(
        actor=author, question=draft, attempt=attempt, reason=secret("dispute", OWNERS)
    )
    decide_dispute(
        actor=organiser, dispute=dispute, correct=False, response=secret("response", OWNERS)
    )
    flags = {"suspect_key": secret("flag", OWNERS)}
    overwrite(Screening.objects.filter(revision=draft.current), flags=flags)
    unknown = f"{site.secrets.word('invited address', OWNERS)}@example.org"
    set_coauthor(actor=author, question=draft, email=unknown, share=1)
    # Whoever types a near-duplicate of a secret question must not be told of it.
    guess = f"{secret('unsaved text', OTHER_AUTHOR)} {filler('held2')}"
    tab = {"autosave": uuid4(), "tab": uuid4(), "seen": ""}
    autosave = keep_text(**site.by("other_author"), question=None, values={"text": guess}, **tab)
    row = f"question,choices,answer\n{site.secrets.word('uploaded question', ORGANISER)},x|y,A\n"
    name = f"{site.secrets.word('name of an upload', ORGANISER)}.csv"
    upload = keep_upload(**site.by("organiser"), file=SimpleUploadedFile(name, row.encode()))
    choices = (secret("choice", OTHER_AUTHOR | ORGANISER), "Neither")
    original = site.secrets.word("original of a variant", OTHER_AUTHOR | ORGANISER)
    content = make_content(text=filler("private"), choices=choices, answer="A")
    lookalike = create_question(**site.by("other_author"), content=content)
    overwrite(type(lookalike.current).objects.filter(pk=lookalike.current_id), variant_of=original)
    set_coauthor(actor=people["other_author"], question=lookalike, email=organiser.email, share=1)
    for topic in ("open", "sample", "held"):
        site.replies[topic, True] = site.replies["held", False]
    pool = screen_pool(**site.by("organiser"), pool="accepted", model=site.panel)
    work()
    overwrite(site.benchmark.pool_screenings.all(), notice=secret("pool's notice", ORGANISER))
    site.rows |= {
        "draft": draft,
        "draft_revision": draft.current,
        "screening_attempt": attempt,
        "dispute": dispute,
        "autosave": autosave,
        "upload": upload,
        "lookalike": lookalike,
        "coauthor_invitation": lookalike.invitations.get(),
        "pool": pool,
        "notice": author.notices.first(),
        "signed_image": Signer(salt=f"stumper.previewed-image.{author.pk}").sign(
            draft.current.image
        ),
    }
