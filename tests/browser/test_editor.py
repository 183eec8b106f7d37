import base64

from playwright.sync_api import expect

from tests.pictures import png

GIVE_FILE = """([element, kind, data]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], "a.png"));
    const options = {bubbles: true, clipboardData: transfer, dataTransfer: transfer};
    element.dispatchEvent(new (kind == "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def open_editor(page):
    page.get_by_role("link", name="Write a question").click()
    expect(page.get_by_role("button", name="Make it multiple choice")).to_be_visible()
    return page.get_by_label("Question", exact=True)


def give(page, label, kind, data):
    element = page.get_by_label(label, exact=True).element_handle()
    page.evaluate(GIVE_FILE, [element, kind, base64.b64encode(data).decode()])


def says(page, text):
    expect(page.locator("#status")).to_contain_text(text)


def says_later(page, text):
    page.clock.fast_forward(3000)  # To its next try.
    says(page, text)


def test_a_multiple_choice_question_is_written_with_images_and_advice(as_role):
    page = as_role("Contributor A")
    question, preview = open_editor(page), page.locator("#preview")
    question.fill(r"$\vec{x}$ \(y\) \[z\] \ce{H2O} for $5 and $10, $\nosuch$ $\def\a{b}\a$")
    expect(preview.locator(".katex")).to_have_count(4)
    expect(preview.locator(".math-error")).to_have_text([r"\nosuch", r"\def\a{b}\a"])
    expect(preview).to_contain_text("for $5 and $10")
    expect(page.locator("#advice")).to_contain_text("Undefined control sequence")
    expect(page.locator("#to-advice")).to_have_text("Advice (2)")

    question.fill("What colour is the figure?")
    expect(page.locator("#advice")).to_contain_text("but has no image")
    give(page, "Question", "paste", b"not an image")
    expect(page.locator("[data-image=image] [data-error]")).to_be_visible()
    give(page, "Question", "paste", png())
    give(page, "Rationale", "drop", png("blue"))
    expect(preview.locator("img")).to_have_count(2)
    page.get_by_label("Image description").fill("A small square")

    page.get_by_label("Answer", exact=True).fill("red")
    page.get_by_role("button", name="Make it multiple choice").click()
    page.get_by_label("Choice B", exact=True).fill("green")
    page.get_by_role("button", name="Add a choice").click()
    page.get_by_label("Choice C", exact=True).fill("blue")
    page.get_by_label("Move choice A down").click()
    expect(page.locator("#advice")).to_contain_text("fewer than 5 choices")
    page.get_by_label("Rationale", exact=True).fill("Look.")
    page.get_by_label("Subject").fill("Colour")
    page.get_by_label("Category").select_option("Other")
    page.get_by_text("Language and tags").click()
    page.get_by_label("Tags").fill("Year: 2024")
    says(page, "Your text is kept.")
    page.reload()
    page.get_by_role("button", name="Save draft").dblclick()

    expect(page.locator("article .choices li")).to_have_text(["A.green", "B.red", "C.blue"])
    expect(page.locator("article .key")).to_have_text("B.red")
    expect(page.get_by_alt_text("A small square")).to_have_js_property("naturalWidth", 4)
    expect(page.locator("main")).to_contain_text("year: 2024")
    page.get_by_role("link", name="My questions").click()
    expect(page.get_by_role("link", name="What colour is the figure?")).to_have_count(1)


def test_text_outlives_a_lost_connection_an_expired_sign_in_and_a_second_tab(as_role):
    page = as_role("Contributor B")
    page.clock.install()
    context, home, question = page.context, page.url, open_editor(page)
    context.set_offline(True)
    question.fill("Typed offline")
    page.get_by_role("button", name="Save draft").click()
    says(page, "There is no connection.")
    context.set_offline(False)
    says_later(page, "Your text is kept.")

    context.route("**/autosave/", lambda route: route.abort())
    question.fill("Typed, never sent, and reloaded")
    says(page, "There is no connection.")
    page.reload()
    expect(question).to_have_value("Typed, never sent, and reloaded")
    context.unroute("**/autosave/")
    says_later(page, "Your text is kept.")

    context.clear_cookies()
    question.fill("Typed while signed out")
    says(page, "You have been signed out.")
    other = context.new_page()
    other.goto(home)
    other.get_by_role("button", name="Be Contributor B").click()
    says_later(page, "Your text is kept.")

    other.goto(page.url)
    expect(other.get_by_label("Question", exact=True)).to_have_value("Typed while signed out")
    other.get_by_label("Question", exact=True).fill("From the second tab")
    says(other, "Your text is kept.")
    question.fill("From the first tab")
    says(page, "Another tab changed this text too")
    other.goto(home)
    for text in ("From the first tab", "From the second tab"):
        expect(other.get_by_role("link", name=text)).to_be_visible()

    other.get_by_role("link", name="From the first tab").click()
    page.route("**/autosave/", lambda route: route.abort())
    question.fill("Unsent, and reloaded")
    says(page, "There is no connection.")
    other.get_by_label("Question", exact=True).fill("Sent meanwhile")
    says(other, "Your text is kept.")
    page.reload()
    page.unroute("**/autosave/")
    says_later(page, "Another tab changed this text too")
