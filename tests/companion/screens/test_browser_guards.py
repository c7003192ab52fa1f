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


@pytest.mark.parametrize(("lock", "is_warned"), [("undefined", True), ("{}", False)])
def test_a_browser_with_no_wake_lock_says_that_the_screen_may_sleep(chromium, lock, is_warned):
    with closing(chromium.new_context()) as context:
        page = page_in(context)
        page.evaluate(f"void Object.defineProperty(navigator, 'wakeLock', {{ value: {lock} }})")
        page.evaluate("document.body.innerHTML = '<p id=may-sleep hidden>It may sleep'")
        page.add_script_tag(content=FLETS_WAKE_LOCK)
        page.evaluate("Wakelock.toggle(true)")
        assert page.locator("#may-sleep").is_visible() == is_warned


WEBKITS_VOICES = """() => {
    const stored = new Map();
    const voices = [
        "com.apple.speech.synthesis.voice.Bubbles",
        "com.apple.eloquence.en-US.Eddy",
        "com.apple.voice.compact.en-US.Samantha",
    ].map((voiceURI) => ({ voiceURI, lang: "en-US", localService: true, default: true }));
    window.spoken = [];
    window.SpeechSynthesisUtterance = class {};
    Object.defineProperty(window, "localStorage", {
        value: { getItem: (key) => stored.get(key), setItem: (key, to) => stored.set(key, to) },
    });
    Object.defineProperty(window, "speechSynthesis", { value: {
        getVoices: () => voices,
        speak: ({ voice }) => spoken.push(voice.voiceURI.split(".").at(-1)),
        cancel() {},
    } });
}"""


def test_a_novelty_voice_speaks_only_once_it_is_chosen(chromium):
    with closing(chromium.new_context()) as context:
        page = context.new_page()
        page.evaluate(WEBKITS_VOICES)
        page.add_script_tag(path=STATIC / "speech.js")
        for call in ("announce", "nextVoice", "announce"):
            page.evaluate(f"{call}('Hello', 'en', null)")
        assert page.evaluate("spoken") == ["Samantha", "Bubbles", "Bubbles"]
