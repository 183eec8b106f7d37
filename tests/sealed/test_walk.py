"""Every route, as every kind of person, on a site that has a secret in every private field."""

from collections import defaultdict
from uuid import UUID

from tests.sealed.fields import HARMLESS, PRIVATE, named, text_fields, unplanted_fields
from tests.sealed.inertness import faults_in_headers, live_text_in
from tests.sealed.routes import ALIKE_WITHOUT_THE_ROW, ROUTES
from tests.sealed.secrets import ANYONE, MEMBERS
from tests.sealed.walking import Walker, all_patterns, match_of, methods_of, sent_mail

# The second holder of a role, who has fewer ties than the first.
UNDERSTUDIES = {"other_author": "author", "auditor": "reviewer"}


def test_the_walk_knows_every_route():
    ids = defaultdict(lambda: 1, autosave=UUID(int=1), upload=UUID(int=1))
    listed = {match_of(template.format_map(ids)).route for template in ROUTES}
    unknown = [pattern for pattern in all_patterns() if pattern not in listed]
    assert not unknown, "\n".join(["List these in tests/sealed/routes.py:", *unknown])


def test_every_field_that_holds_text_is_classed():
    assert named(PRIVATE) | named(HARMLESS) == text_fields(), "See tests/sealed/fields.py."


def test_no_secret_reaches_anyone_else_and_no_text_comes_alive(site):
    walk = Walk(site)
    walk.faults += [f"No secret is planted in {field}" for field in unplanted_fields(site)]
    mail = sent_mail()
    assert mail
    walk.read_mail(mail)
    for template, (readers, senders) in ROUTES.items():
        for method in methods_of(template.format(**site.ids)):
            walk.visit(method, template, readers, readers if method == "GET" else senders)
    # A secret that its own readers never met would prove nothing about the others.
    for name, audience in site.secrets.audiences.items():
        walk.require(name in walk.seen or not audience, f"Nobody was shown “{name}”")
    assert not walk.faults, "\n".join(walk.faults)


class Walk:
    def __init__(self, site):
        self.site, self.secrets = site, site.secrets
        self.walkers = {who: Walker(site, who) for who in ANYONE}
        self.faults, self.seen, self.admitted = [], set(), {}

    def visit(self, method, template, readers, allowed):
        url = template.format(**self.site.ids)
        # Everyone tries a route once. Its other rows are for those who got into it before.
        route = (method, match_of(url).route)
        people = self.admitted.get(route, ANYONE) | readers
        self.admitted[route] = self.admitted.get(route, readers) | readers
        for who in sorted(people, key=lambda who: (who not in allowed, who)):
            if who in UNDERSTUDIES and readers.isdisjoint((who, UNDERSTUDIES[who])):
                continue
            answer, request = self.walkers[who].send(method, url), f"{method} {template} as {who}"
            self.read(who, request, answer)
            if answer.status == 405 and who in allowed:
                return
            # A form may be checked before its sender is.
            is_either = answer.status == 400 and who in readers
            # A refusal would tell a stranger that the benchmark exists.
            is_telling = answer.status == 403 and who not in MEMBERS and "{slug}" in template
            is_right = is_either or answer.lets_in == (who in allowed)
            self.require(is_right and not is_telling, f"{request}: {answer.status}")

        # The outsider holds every role in "other", and asks there for this benchmark's rows.
        if "{slug}" in template and template.count("{") > 1:
            elsewhere = template.format(**self.site.ids | {"slug": "other"})
            answer = self.walkers["outsider"].send(method, elsewhere)
            self.read("outsider", f"{method} {elsewhere}", answer)
            names_a_row = template.partition("?")[0].count("{") > 1
            if names_a_row and template not in ALIKE_WITHOUT_THE_ROW:
                self.require(answer.status in (404, 405), f"{method} {elsewhere}: {answer.status}")

    def read(self, who, request, answer):
        faults = faults_in_headers(answer.headers) + ["it fails"] * (answer.status >= 500)
        faults += [fault for file in answer.files for fault in live_text_in(*file)]
        found = self.secrets.found_in(answer.everything)
        self.seen |= found
        faults += [f"it leaks “{n}”" for n in found if who not in self.secrets.audiences[n]]
        self.faults += [f"{request}: {fault}" for fault in faults]
        self.read_mail(answer.mail)

    def read_mail(self, messages):
        for message in messages:
            found = self.secrets.found_in(f"{message.subject}\n{message.body}".encode())
            self.faults += [f"Mail holds “{name}”" for name in found]
            is_plain = "script" not in str(message.message().items())
            self.require(is_plain, "A mail's header holds what someone typed")

    def require(self, holds, fault):
        self.faults += [] if holds else [fault]
