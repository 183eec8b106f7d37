import re
import time
from html import escape, unescape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stumper
from stumper.markup import mark_bare_formula, render_excerpt, render_inline, render_markdown

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
FRAGMENTS = [
    *"$\\`*_|[](){}<>\"'&#!-:\n\r\0\ud835 x1",
    *("$$", r"\(", r"\)", r"\[", r"\]", "```", "\n\n", "    ", r"\ce{", "|a|b|\n|-|-|\n"),
    *("<script>", "<img src=x onerror=y>", "](javascript:x)", "](mailto:", "](http://a.test/"),
]
SAFE_TAG = re.compile(
    r"</\w+>|<(?:p|br|hr|blockquote|pre|code|ul|li|h[3-6]|table|thead|tbody|tr|em|strong)>"
    r'|<ol(?: start="\d+")?>|<t[hd](?: align="\w+")?>|<span class="math(?: display)?">'
    r'|<a href="(?:http|mailto)[^"]*" rel="nofollow noopener noreferrer">'
)


def maths(html):
    return [unescape(tex) for tex in re.findall(r'<span class="math[^>]*>([^<]*)</span>', html)]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"$a_1 * b_1$ and \(a<b\)", ["a_1 * b_1", "a<b"]),
        ("$ x $, $y $, $ z$ and $ ab + cd $", ["x", "y", "z", "ab + cd"]),
        ("$a$$b$, the $n$th, $5$ or $2x$", ["a", "b", "n", "5", "2x"]),
        (r"3$\times$10, $^{13}$C", [r"\times", "^{13}"]),
        ("It costs $5 for $n$ days, or $10.", ["n"]),
        (r"$5 and $10; $ x $ for $3 ($n$), $2 if \(y\) or 1$", ["x", "n", "y"]),
        (r"$\$5 + \{x\}$", [r"\$5 + \{x\}"]),
        (r"$1 \text{ if $x$ is odd}$", [r"1 \text{ if $x$ is odd}"]),
        (r"\ce{^{14}C -> N} or $\ce{H2O}$", [r"\ce{^{14}C -> N}", r"\ce{H2O}"]),
        ("`$` then $x$ then ``$`$``", ["x"]),
        ("$a +\nb$", ["a +\nb"]),
    ],
)
@pytest.mark.parametrize("render", [render_markdown, render_inline])
def test_inline_maths_is_found(render, text, formulas):
    assert maths(render(text)) == formulas
    assert "display" not in render(text)


@pytest.mark.parametrize(
    ("opener", "tex", "closer"),
    [
        ("$$\n", "a\n- b\n=\n\n> c", "\n$$"),
        (r"\[", r"a \\[2pt] b", r"\]"),
        ("", "\\begin{align*}\n    a &= \\begin{cases}1\\end{cases} \\\\\n\\end{align*}", ""),
    ],
)
def test_display_maths_survives_block_syntax(opener, tex, closer):
    html = render_markdown(f"Let\r\n{opener}{tex}{closer}\r\nhold.")
    assert html == f'<p>Let<span class="math display">{escape(tex)}</span>hold.</p>\n'


def test_maths_in_a_quote_loses_the_quote_marks():
    assert maths(render_markdown("> $$\n> a > b\n> $$")) == ["a > b"]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$10, or $1,000/$2,000",
        "US$ 5 and US$ 10",
        "5$ or 10$",
        "5 $ and 10 $",
        "cost ($) and price ($)",
        "$HOME and $PATH",
        "$ $ and $$",
        "2*3*7 and 2**3 + 4**5",
        "(a+b)*(c+d)*(e+f) and z^* w^*",
        "a_1 + b_1, (a)_n + x_{k} and __init__",
        "<image1> a<b <script>alert(1)</script> &amp;",
        "R[x](y) and [a](javascript:alert(1)) and [b](/logout)",
        "[1]: https://example.org",
    ],
)
def test_plain_text_reads_as_typed(text):
    assert render_inline(text) == escape(text, quote=False)
    assert render_markdown(text) == f"<p>{escape(text, quote=False)}</p>\n"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (r"\$x\$", "$x$"),
        ("**Answer:** *a* (_b_) ***c***", "<strong>Answer:</strong> <em>a</em> (<em>b</em>) <em>"),
        ("**$x$**", '<strong><span class="math">x</span></strong>'),
        ("a\nb", "a<br>\nb"),
        ("$a\n\nb$", "<p>$a</p>\n<p>b$</p>"),
        (r"`$x$ \(y\)`", r"<code>$x$ \(y\)</code>"),
        ("```sh\n$x$\n\n$$\n```\n$$", "<pre><code>$x$\n\n$$\n</code></pre>"),
        ("- a\n\n  ~~~\n  $x$\n  ~~~", "<pre><code>$x$\n</code></pre>"),
        ("    $x$", "<pre><code>$x$\n</code></pre>"),
        ("# a\n## b\n###### c", "<h3>a</h3>\n<h4>b</h4>\n<h6>c</h6>"),
        ("### a", "<h3>a</h3>"),
        ("3. a", '<ol start="3">'),
        ("|a|b|\n|-|-:|\n|$|x|$|2|", '<td><span class="math">|x|</span></td>\n<td align="right">2'),
        ("[a](https://a.test/$b$)", '<a href="https://a.test/$b$" rel="nofollow noopener'),
        ("![a](https://a.test/a.png)", '!<a href="https://a.test/a.png"'),
    ],
)
def test_markdown(text, html):
    assert html in render_markdown(text)


@pytest.mark.parametrize("text", ["", "- 1", "1. e4", "# P", "---"])
def test_inline_text_has_no_blocks(text):
    assert render_inline(text) == text


@pytest.mark.parametrize(
    "unit",
    ["$1 ", r"\(", r"\[", r"\begin{align}", r"\ce{", r"\text{$}", "$ a", "`a``", "> ", "a*b "],
)
def test_a_long_run_of_openers_is_quick(unit):
    started = time.process_time()
    render_markdown(unit * (100_000 // len(unit)))
    assert time.process_time() - started < 3


def test_the_stylesheet_names_only_fonts_that_are_shipped():
    folder = Path(stumper.__file__).parent / "static/vendor/katex"
    named = set(re.findall(r"url\((.*?)\)", (folder / "katex.min.css").read_text()))
    assert named == {f"fonts/{font.name}" for font in (folder / "fonts").iterdir()}


@quick
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_any_text_gives_only_harmless_tags(text):
    for html in (render_markdown(text), render_inline(text)):
        assert not {"<", "\0"} & set(SAFE_TAG.sub("", html))


@quick
@given(st.text("ab12 *_|<>&[](){}#^'\"-", min_size=1).map(str.strip).filter(bool))
def test_tex_reaches_the_page_unchanged(tex):
    assert maths(render_markdown(f"|a|b|\n|-|-|\n|\\({tex}\\)|$${tex}$$|")) == [tex, tex]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Is **1 < 2**?", "Is 1 &lt; 2?"),
        ("See [this](https://example.org).", "See this."),
        ("Solve\n$$x^2$$", 'Solve <span class="math">x^2</span>'),
        ("Results:\n| a | b |\n|---|---|", "Results:\xa0…"),
        ("one two three four five six", "one two three four five\xa0…"),
        (
            "a b c d e f g h i \\(x + y\\) z",
            'a b c d e f g h i <span class="math">x + y</span>\xa0…',
        ),
        ("字" * 60, "字" * 20 + "…"),
    ],
)
def test_an_excerpt_is_one_line_of_text_and_whole_formulas(text, shown):
    assert render_excerpt(text, 20) == shown


@pytest.mark.parametrize(
    "answer", [r"\frac{\sqrt{5}}{2}", r"2\pi r", "x^{2}+1", r"3\,\text{metres}", r"12.5\%\pm 1"]
)
def test_an_answer_that_is_a_bare_formula_is_typeset(answer):
    assert render_excerpt(mark_bare_formula(answer), 60) == f'<span class="math">{answer}</span>'


@pytest.mark.parametrize(
    "answer",
    ["12", "a_b", r"$\pi$", r"\(\pi\)", r"C:\Users", r"\pi or 2\pi", r"about \pi", r"5% \pm 1"],
)
def test_any_other_answer_is_left_as_it_is(answer):
    assert mark_bare_formula(answer) == answer
