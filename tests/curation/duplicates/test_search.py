import pytest
from django.template import RequestContext, Template

from curation.actions.questions import revise_question
from curation.duplicates import near_duplicates_for
from curation.duplicates.index import FEW
from curation.models import Assignment, Coauthor
from curation.models.importing import SketchBlock
from stumper.accounts.models import Role
from tests.factories import make_content, make_member, make_question, make_release

TRAIN = "A train leaves Lyon at 9:15 and travels 420 km at a steady 140 km/h. When does it arrive?"
CHANGED = TRAIN.replace("420", "350").replace("9:15", "7:40")
PREAMBLE = (
    "Answer the following with care. Think step by step, state each assumption that you make, "
    "and give the final answer on a line of its own, without units or any further comment. "
)
UNRELATED = [
    "Which enzyme unwinds DNA at a replication fork?",
    "How many groups of order sixteen exist?",
    "Who commanded the Ottoman fleet at Lepanto?",
    "What colour does strontium give to a flame?",
    "Name the deepest lake in South America.",
]


def found(user, benchmark, text, *choices, **options):
    return [m.question for m in near_duplicates_for(user, benchmark, text, choices, **options)]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        (TRAIN, CHANGED),
        (
            TRAIN,
            "When does a train arrive if it leaves Lyon at 9:15 and covers 420 km at 140 km/h?",
        ),
        (
            "一列火车以每小时140公里的速度行驶420公里，需要多少小时？",
            "火车以每小时90公里的速度行驶了270公里，共需多少小时？",
        ),
        (
            "기차가 시속 140km로 420km를 달리면 몇 시간이 걸리는가?",
            "기차는 시속 90km로 270km를 달릴 때 몇 시간이 걸립니까?",
        ),
        (
            "Сколько часов поезд идёт 420 км со скоростью 140 км/ч?",
            "Сколько часов идёт поезд 90 км со скоростью 45 км/ч?",
        ),
        (
            "एक रेलगाड़ी 420 किमी की दूरी कितने घंटे में तय करेगी?",
            "रेलगाड़ी 90 किमी की दूरी कितने घंटों में तय करेगी?",
        ),
    ],
)
def test_rewordings_and_changed_numbers_are_found(benchmark, contributor, stored, typed):
    for text in [*UNRELATED, "水的沸点在标准大气压下是多少度？", "조선의 첫 번째 왕은 누구인가?"]:
        make_question(benchmark, contributor, text=text)
    original = make_question(benchmark, contributor, text=stored)
    assert found(contributor, benchmark, typed) == [original]
    assert found(contributor, benchmark, typed, excluding=original) == []


def test_shared_boilerplate_is_not_a_match(benchmark, contributor):
    stored = [make_question(benchmark, contributor, text=PREAMBLE + text) for text in UNRELATED]
    assert found(contributor, benchmark, PREAMBLE + TRAIN) == []
    make_question(benchmark, contributor, text=PREAMBLE + "Why?")
    assert found(contributor, benchmark, PREAMBLE + TRAIN) == []
    assert found(contributor, benchmark, PREAMBLE + UNRELATED[2]) == [stored[2]]


def test_many_copies_of_a_question_do_not_pass_for_boilerplate(benchmark, contributor):
    for number in range(8):
        make_question(benchmark, contributor, text=TRAIN.replace("420", str(number)))
    assert len(found(contributor, benchmark, TRAIN.replace("travels", "then goes on for"))) == 5


def test_choices_count_when_both_questions_have_them(benchmark, contributor):
    stem = "Which of these is true?"
    stored = make_question(benchmark, contributor, text=stem, choices=UNRELATED[:3], answer="A")
    assert found(contributor, benchmark, stem, *UNRELATED[2::-1]) == [stored]
    assert found(contributor, benchmark, stem, TRAIN, *UNRELATED[3:]) == []


@pytest.mark.parametrize("text", ["", "?", "\0", "\ud800", "7", "word " * 20_000])
def test_any_text_can_be_looked_up(benchmark, contributor, text):
    assert found(contributor, benchmark, text) == []
    make_question(benchmark, contributor, text=TRAIN)
    assert found(contributor, benchmark, text) == []


def test_a_secret_question_is_found_only_by_those_who_may_read_it(
    benchmark, contributor, organiser, reviewer, outsider
):
    secret = make_question(benchmark, make_member(benchmark, Role.CONTRIBUTOR), text=TRAIN)
    assert near_duplicates_for(organiser, benchmark, TRAIN) == [(secret, 1)]
    for user in (contributor, reviewer, outsider):
        assert found(user, benchmark, TRAIN) == []


def test_the_index_follows_imports_and_edits(benchmark, organiser):
    edited = make_question(benchmark, organiser, text=TRAIN)
    make_release(benchmark, organiser, FEW + 1)
    assert found(organiser, benchmark, CHANGED) == [edited]

    content = make_content(text=UNRELATED[0])
    revise_question(actor=organiser, question=edited, content=content, based_on=1)
    assert found(organiser, benchmark, CHANGED) == []
    assert found(organiser, benchmark, UNRELATED[0]) == [edited]
    assert SketchBlock.objects.count() == 1


def test_a_reviewer_sees_the_wording_of_the_pair_and_an_author_does_not(
    rf, benchmark, contributor, reviewer, organiser
):
    rival = make_member(benchmark, Role.CONTRIBUTOR)
    other = make_question(benchmark, rival, "round_1", text=CHANGED, answer="Ten past ten")
    make_question(benchmark, rival, text=f"{TRAIN} Unsubmitted.")
    revision = make_question(benchmark, contributor, text=TRAIN).current

    def shown(user):
        request = rf.get("/")
        request.user = user
        tag = Template("{% load duplicates %}{% near_duplicates revision %}")
        return tag.render(RequestContext(request, {"revision": revision})).strip()

    assert shown(contributor) == shown(reviewer) == ""
    assert f"/{other.pk}/" in shown(organiser)

    Assignment.objects.create(revision=revision, reviewer=reviewer, round=1)
    page = shown(reviewer)
    assert CHANGED in page and TRAIN in page and "Unsubmitted" not in page
    assert not any(secret in page for secret in (rival.name, "Ten past ten", "href"))

    Coauthor.objects.create(question=revision.question, user=reviewer, share=10)
    assert shown(reviewer) == ""
