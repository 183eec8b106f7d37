"""What the next release would hold, and on which side. Nothing here writes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from curation.models import Revision, State
from curation.models.releases import Removal, Sample
from curation.releases.entries import Entry, entries_of
from curation.releases.relatives import ever_private, ever_public, families_of
from curation.releases.splitting import choose
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.inference.problems import digest

MAX_REASON_LENGTH = 2000
TEMPLATED = (
    "{:,} questions follow a template and differ in their numbers. "
    "The template is on both sides, so only the numbers are secret."
)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The organiser's choices. Questions are named by their ids in files."""

    private_percent: float | None = None  # Of new questions. None is as in the last release.
    seed: int = 0
    remove: Mapping[str, str] = field(default_factory=dict)  # With the reason for each.
    readd: Mapping[str, str] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)  # Reasons for any other changes.
    publish: Collection[str] = ()  # Private or held-back questions that are to become public.
    publish_all: bool = False


@dataclass(kw_only=True)
class Plan:
    recipe: Recipe
    basis: str
    private_percent: float
    public: list[Entry] = field(default_factory=list)
    private: list[Entry] = field(default_factory=list)
    # Too like a public question to be private, and too like a private one to be public.
    held_back: list[str] = field(default_factory=list)
    published: list[str] = field(default_factory=list)  # Private until now.
    left_out: list[str] = field(default_factory=list)
    largest_family: int = 1
    drawn: int = 0  # Questions whose side was left to chance.
    drawn_private: int = 0
    templated: int = 0  # Of those drawn, the ones that were told apart by their numbers.

    @property
    def fingerprint(self) -> str:
        """The same for two plans only if they would seal the same."""
        sides = ([each.revision_id for each in side] for side in (self.public, self.private))
        return digest(*map(str, sides))[:16]

    @property
    def obstacle(self) -> str:
        """Why it cannot be sealed, or ""."""
        if not self.public and not self.private:
            return "Every accepted question is left out, so there is nothing to release."
        if self.drawn and self.private_percent and not self.private and not self.recipe.publish_all:
            return (
                "No question would be private: the new ones are too few, or are near-duplicates "
                f"or variants of each other (the largest group has {self.largest_family:,}). "
                "Raise the private share, or set it to 0."
            )
        if self.recipe.private_percent and not self.private and not self.recipe.publish_all:
            return (
                "No question would be private: one that has been public stays so, with its "
                "near-duplicates and variants. Add questions, or set the private share to 0."
            )
        wanted = self.drawn * self.private_percent / 100
        if abs(self.drawn_private - wanted) > max(5, min(wanted, self.drawn - wanted) / 4):
            return (
                f"{self.drawn_private / self.drawn:.0%} of the new questions would be private, not "
                f"{self.private_percent:g}%: near-duplicates and variants stay together, and the "
                f"largest group has {self.largest_family:,}. Ask for a share that whole groups can "
                "make up, or remove some."
            )
        return ""

    @property
    def warnings(self) -> list[str]:
        said = {
            "Private until now, and public for ever after": self.published,
            "Held back, as too like a public question to be private and too like a private one to "
            "be public. Remove what links them, or make them public": self.held_back,
            "Removed, until re-added": self.left_out,
        }
        found = [f"{what} ({len(ids):,}): {_some(ids)}" for what, ids in said.items() if ids]
        if self.templated:
            found.append(TEMPLATED.format(self.templated))
        return found


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:20]) + (" and more." if len(ids) > 20 else ".")


def basis_of(benchmark: Benchmark) -> str:
    """Changes whenever a plan could."""
    accepted = benchmark.questions.filter(state=State.ACCEPTED).values_list("current", flat=True)
    samples = Sample.objects.filter(release__benchmark=benchmark)
    return digest(str(sorted(accepted)), str(benchmark.releases.count()), str(samples.count()))


def usual_percent(benchmark: Benchmark) -> float:
    return benchmark.releases.order_by("pk").values_list("private_percent", flat=True).last() or 0


def plan_release(benchmark: Benchmark, recipe: Recipe) -> Plan:
    percent = usual_percent(benchmark) if recipe.private_percent is None else recipe.private_percent
    if not 0 <= percent <= 100:
        raise InputError("The private share must be from 0 to 100 per cent.")
    plan = Plan(recipe=recipe, basis=basis_of(benchmark), private_percent=percent)
    current = benchmark.questions.filter(state=State.ACCEPTED).values("current")
    accepted = entries_of(Revision.objects.filter(pk__in=current).order_by("question"))
    if not accepted:
        raise InputError("No question has been accepted yet, so there is nothing to release.")
    removed = _removed_earlier(benchmark)
    _check_ids(benchmark, recipe, {each.uid for each in accepted}, removed)
    left_out = (removed - set(recipe.readd)) | set(recipe.remove)
    plan.left_out = [each.uid for each in accepted if each.uid in left_out]
    place(plan, benchmark, [each for each in accepted if each.uid not in left_out])
    return plan


def _removed_earlier(benchmark: Benchmark) -> set[str]:
    removals = Removal.objects.filter(release__benchmark=benchmark).order_by("pk")
    latest = dict(removals.values_list("question__uid", "is_removed"))
    return {uid for uid, is_removed in latest.items() if is_removed}


def _check_ids(benchmark: Benchmark, recipe: Recipe, accepted: set[str], removed: set[str]) -> None:
    for uid in [*recipe.remove, *recipe.readd, *recipe.publish, *recipe.notes]:
        if uid in accepted:
            continue
        if not (question := benchmark.questions.filter(uid=uid).first()):
            raise InputError(f"There is no question with the id {uid}.")
        if uid in recipe.remove or uid in recipe.readd or uid in recipe.publish:
            raise InputError(f"{uid} is not accepted: it is “{question.get_state_display()}”.")
    for uid, reason in [*recipe.remove.items(), *recipe.readd.items()]:
        if uid in recipe.remove and (uid in recipe.readd or uid in recipe.publish):
            raise InputError(f"{uid} cannot be both removed and brought in.")
        if not reason.strip():
            raise InputError(f"Give the reason for {uid}. The change log shows it.")
    for uid, reason in [*recipe.remove.items(), *recipe.readd.items(), *recipe.notes.items()]:
        if len(reason) > MAX_REASON_LENGTH:
            raise InputError(f"The reason for {uid} has over {MAX_REASON_LENGTH:,} characters.")
    for uid in recipe.readd:
        if uid not in removed:
            raise InputError(f"{uid} was not removed, so it needs no re-adding.")
    for uid in recipe.publish:
        if uid in removed and uid not in recipe.readd:
            raise InputError(f"{uid} was removed. Re-add it to make it public.")


def place(plan: Plan, benchmark: Benchmark, entries: list[Entry]) -> None:
    """A family keeps the side that any member has had. The others are drawn."""
    hidden = entries_of(ever_private(benchmark))
    if not hidden and not plan.private_percent:
        plan.public = entries
        return
    shown = entries_of(ever_public(benchmark))
    by_uid = {each.uid: each for each in entries}
    chosen = set(by_uid if plan.recipe.publish_all else plan.recipe.publish)
    was_public, known = {each.uid for each in shown}, {each.prompt_hash for each in shown}
    was_private = {each.uid for each in hidden} - was_public
    open_ids, secret_ids = was_public | chosen, was_private - chosen

    private: set[str] = set()
    held: set[str] = set()
    free: dict[str, list[Entry]] = {}
    families = families_of([*entries, *shown, *hidden])
    for family in families.ids:
        members = [by_uid[uid] for uid in family if uid in by_uid]
        plan.largest_family = max(plan.largest_family, len(members))
        is_open, is_secret = not family.isdisjoint(open_ids), not family.isdisjoint(secret_ids)
        if is_open and is_secret:
            # Only wording that is public already can give nothing away.
            unknown = {each.uid for each in members if each.prompt_hash not in known}
            held |= (unknown | family & secret_ids) - chosen
        elif is_secret:
            private |= family
        elif members and not is_open:
            free[min(family)] = members
    strata = {name: [each.stratum for each in members] for name, members in free.items()}
    for name in choose(strata, plan.private_percent / 100, plan.recipe.seed):
        private.update(each.uid for each in free[name])
        plan.drawn_private += len(free[name])

    drawn = {each.uid for members in free.values() for each in members}
    plan.drawn = len(drawn)
    plan.templated = len(drawn & families.templated) if 0 < plan.private_percent < 100 else 0
    plan.held_back = [each.uid for each in entries if each.uid in held]
    for each in entries:
        if each.uid not in held:
            (plan.private if each.uid in private else plan.public).append(each)
    plan.published = [each.uid for each in plan.public if each.uid in was_private]
