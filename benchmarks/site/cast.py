"""The seeded site's benchmark, people and models."""

from random import Random

from django.utils import timezone

from benchmarks.site.sites import PASSWORD, SLUG
from benchmarks.site.texts import Writer
from curation.actions.screening import choose_models, set_limits
from curation.models.assignments import Credentials, ReviewPolicy
from stumper.accounts.actions.site import administrator, set_up_site
from stumper.accounts.models import ApiToken, Membership, Role, User, hash_token
from stumper.inference.models import Endpoint

SHARES = {
    Role.CONTRIBUTOR: 0.8,
    Role.REVIEWER: 0.14,
    Role.SENIOR_REVIEWER: 0.03,
    Role.RESEARCHER: 0.03,
}
MODELS = 20


class Cast:
    """Each person's token is their address: the role and a number, as in reviewer0@example.org."""

    def __init__(self, people: int) -> None:
        self.draw, self.now = Random(0), timezone.now()
        self.writer = Writer(self.draw)
        self.benchmark = set_up_site(
            name="Organiser", email="organiser0@example.org", password=PASSWORD, benchmark_name=SLUG
        )
        self.organiser = administrator()
        self.people = {role: self._add(role, round(people * s)) for role, s in SHARES.items()}
        ApiToken.objects.bulk_create(
            ApiToken(user=user, name="Timing", scope="write", token_hash=hash_token(user.email))
            for user in User.objects.all()
        )
        ReviewPolicy.objects.update_or_create(
            benchmark=self.benchmark, defaults={"round_1_reviews": 2}
        )
        self._choose_models()

    def busy(self, role: Role) -> int:
        """Someone's id. The first few of each role do much of the work."""
        people = self.people[role]
        return people[int(len(people) * self.draw.random() ** 2)]

    def _add(self, role: Role, count: int) -> list[int]:
        writer, benchmark = self.writer, self.benchmark
        users = User.objects.bulk_create(
            User(
                name=f"{writer.word().title()} {writer.word().title()}",
                email=f"{role}{number}@example.org",
                password=self.organiser.password,
                affiliation=f"University of {writer.words[100 + self.draw.randrange(300)].title()}",
                subjects=", ".join(self.draw.choice(writer.subjects)),
            )
            for number in range(count)
        )
        Membership.objects.bulk_create(
            Membership(benchmark=benchmark, user=user, role=role, is_invited=True) for user in users
        )
        if role in (Role.REVIEWER, Role.SENIOR_REVIEWER):
            Credentials.objects.bulk_create(
                Credentials(benchmark=benchmark, user=user, degree="PhD") for user in users
            )
        return [user.pk for user in users]

    def _choose_models(self) -> None:
        # Whoever starts a run points this at a simulated provider first.
        endpoint = Endpoint.objects.create(name="Simulated", base_url="http://127.0.0.1:9/v1")
        self.models = [
            endpoint.model_configs.create(
                model_id=f"model-{number}",
                sees_images=True,
                input_price=1 + number / 4,
                output_price=4 + number,
                released_on=self.now.date().replace(2023 + number // 8, 1 + number % 8, 1),
                training_cutoff=self.now.date().replace(2022 + number // 8, 1 + number % 8, 1),
            )
            for number in range(MODELS)
        ]
        self.judge = endpoint.model_configs.create(model_id="judge", input_price=1, output_price=4)
        self.panel = self.models[:3]
        choose_models(
            actor=self.organiser,
            benchmark=self.benchmark,
            panel=self.panel,
            judge=self.judge,
            for_runs=self.models,
            ask_first=self.panel[:1],
        )
        limits = {"daily_limit": 1000, "budget": 1e6, "unpriced_call": 0.05}
        set_limits(actor=self.organiser, benchmark=self.benchmark, **limits)  # type: ignore[arg-type]
