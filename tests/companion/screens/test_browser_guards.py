"""The page's own script, against stand-ins for what phones' browsers do."""

from contextlib import closing

import pytest

from companion.screens.flet_support.static_files import STATIC

# As Flet's script declares it, in a browser that grants the lock only from the second asking.
FLETS_WAKE_LOCK = """var asked = [], Wakelock = {
    enabled: async () => asked.length > 1 && asked.at(-1),
    toggle: async (on) => void asked.push(on),
}"""


def page_in(context):
    page = context.new_page()
    page.add_script_tag(path=STATIC / "browsers.js")
    return page


def test_a_wake_lock_that_was_refused_is_asked_for_inside_taps_until_it_is_granted(chromium):
    with closing(chromium.new_context()) as context:
        page = page_in(context)
        page.add_script_tag(content=FLETS_WAKE_LOCK)
        for wanted, asked in [(True, [True, True]), (False, [True, True, False])]:
            page.evaluate("on => Wakelock.toggle(on)", wanted)
            page.mouse.dblclick(5, 5)
            assert page.evaluate("asked") == asked


@pytest.mark.parametrize(("system", "is_widened"), [("Android 15", True), ("iPhone", False)])
def test_only_androids_chooser_is_widened_so_that_it_offers_the_camera(
    chromium, system, is_widened
):
    choose = """() => {
        const chooser = document.createElement("input");
        Object.assign(chooser, { type: "file", accept: "image/*" }).click();
        return chooser.accept;
    }"""
    with closing(chromium.new_context(user_agent=system)) as context:
        assert (page_in(context).evaluate(choose) != "image/*") == is_widened
