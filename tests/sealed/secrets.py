"""The people of the walk, and secrets that know which of them may see them."""

import base64
import re
from collections import defaultdict

from stumper.images import clean_image
from tests.pictures import png

NOBODY = frozenset()
AUTHOR, OTHER_AUTHOR, REVIEWER, SENIOR, AUDITOR, ORGANISER, RESEARCHER = (
    frozenset([who])
    for who in (
        *("author", "other_author", "reviewer", "senior", "auditor", "organiser", "researcher"),
    )
)
OUTSIDER, ADMINISTRATOR = frozenset(["outsider"]), frozenset(["administrator"])
OWNERS, READERS = AUTHOR | ORGANISER, RESEARCHER | ORGANISER
WRITERS, REVIEWERS = OWNERS | OTHER_AUTHOR, REVIEWER | SENIOR | AUDITOR
MEMBERS = WRITERS | REVIEWERS | READERS
SIGNED_IN = MEMBERS | OUTSIDER | ADMINISTRATOR
VISITOR = frozenset(["visitor"])
ANYONE = SIGNED_IN | VISITOR

# Live in HTML, Markdown and LaTeX. tests/sealed/inertness.py looks for what each would become.
MARKUP = '"><script>x</script> ![x](//remote.invalid/x) | \\input{x}'
WORD = re.compile(rb"zq[a-z0-9]+?qz")


def hostile(text):
    """A spreadsheet would run it, too."""
    return f"={text} {MARKUP}"


class Secrets:
    def __init__(self):
        self.audiences, self.words, self.others = {}, {}, defaultdict(list)

    def word(self, name, audience):
        word = f"zq{re.sub('[^a-z0-9]', '', name)}qz"
        assert self.audiences.setdefault(name, audience) == audience
        assert self.words.setdefault(word.encode(), name) == name
        return word

    def text(self, name, audience):
        return hostile(self.word(name, audience))

    def known_by(self, name, audience, *values):
        """For a secret that the product makes."""
        self.audiences[name] = audience
        self.others[name] += [v if isinstance(v, bytes) else v.encode() for v in values]

    def image(self, name, audience):
        image = clean_image(png(f"#{len(self.audiences):06x}"))
        self.known_by(name, audience, image.data, base64.b64encode(image.data), image.name)
        return image

    def found_in(self, data):
        words = {self.words[word] for word in WORD.findall(data.lower()) if word in self.words}
        return words | {name for name, some in self.others.items() if any(v in data for v in some)}
