"""What a person does with the keyboard alone. Nothing here clicks, or moves the focus by script."""

from playwright.sync_api import expect

# A guess at the Tab presses to the target, negative for Shift+Tab. It saves a look after each.
PRESSES = """(target) => {
    const group = (e) => (e.type == "radio" ? e.name : e);
    const isStop = (e) => e.tabIndex >= 0 && !e.disabled && e.checkVisibility();
    const stops = [...new Set([...document.querySelectorAll("*")].filter(isStop).map(group))];
    const active = document.activeElement;
    if (group(active) == group(target)) return 0;
    const here = stops.indexOf(group(active));
    if (active == document.body && !location.hash && target.closest("main")) return "skip";
    return here < 0 ? 1 : stops.indexOf(group(target)) - here || 1;
}"""
SHOWS_FOCUS = """() => {
    const active = document.activeElement, box = active.getBoundingClientRect();
    const {outlineStyle, outlineWidth} = getComputedStyle(active);
    const isRinged = outlineStyle != "none" && parseFloat(outlineWidth) >= 2;
    return isRinged && box.width > 4 && box.bottom > 0 && box.top < innerHeight;
}"""
MOST_TRIES = 30


def tab_to(locator):
    """Of radio buttons, to their group."""
    page = locator.page
    page.wait_for_load_state()
    for _ in range(MOST_TRIES):
        if not (presses := locator.evaluate(PRESSES)):
            assert page.evaluate(SHOWS_FOCUS), f"The focus cannot be seen on {locator}"
            return locator
        for key in _keys_for(presses):
            page.keyboard.press(key)
    raise AssertionError(f"Tab does not reach {locator}")


def _keys_for(presses):
    if presses == "skip":  # The page's first link leads past its header.
        return ["Tab", "Enter", "Tab"]
    return ["Tab" if presses > 0 else "Shift+Tab"] * abs(presses)


def enter(locator):
    tab_to(locator).press("Enter")  # Unlike the keyboard's own press, it waits for the next page.


def press(page, name, exact=True):
    enter(page.get_by_role("button", name=name, exact=exact).first)


def follow(page, name, exact=True):
    enter(page.get_by_role("link", name=name, exact=exact).first)


def fill(page, values):
    for label, value in values.items():
        tab_to(page.get_by_label(label, exact=True))
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(value)


def select(page, label, option):
    box = tab_to(page.get_by_label(label, exact=True))
    page.keyboard.type(option)
    expect(box.locator(":checked")).to_have_text(option)


def tick(locator):
    keyboard = tab_to(locator).page.keyboard
    keyboard.press("Space")
    for _ in range(MOST_TRIES):
        if locator.is_checked():
            return
        keyboard.press("ArrowDown")
    raise AssertionError(f"No key ticks {locator}")


def attach(page, label, path):
    box = tab_to(page.get_by_label(label, exact=True))
    with page.expect_file_chooser() as chooser:
        box.press("Space")
    chooser.value.set_files(path)
