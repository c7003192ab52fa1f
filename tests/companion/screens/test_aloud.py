"""A round in Dutch, spoken, with a Hebrew phone at the table."""

from companion.server.roles import player
from tests.browser import PHONE
from tests.companion.screens.driving import gone, sees, tap, type_in

# The first would send the players' names to its maker.
VOICES = """() => {
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    Object.defineProperty(window, "speechSynthesis", { value: {
        getVoices: () => [
            { name: "remote", lang: "nl-NL", localService: false, default: true },
            { name: "English", lang: "en-GB", localService: true },
            { name: "Dutch", lang: "nl-NL", localService: true },
            { name: "Hebrew", lang: "he-IL", localService: true },
        ],
        speak(sentence) {
            if (sentence.text) spoken.push([sentence.voice.name, sentence.text]);
            sentence.onend?.();
        },
        cancel() {},
    } });
}"""


def hears(page, words):
    page.wait_for_function("words => spoken.at(-1)?.[1] === words", arg=words)


def test_a_round_in_dutch_is_spoken_while_a_phone_shows_it_in_hebrew(server, visit):
    page = visit(server.url, locale="nl-NL")
    page.evaluate(VOICES)
    tap(page, "Nieuwe partij")
    type_in(page, "Speler 1", "Anna")
    type_in(page, "Speler 2", "דנה")
    tap(page, "Start de partij", "Start ronde 1")
    hears(page, "Anna is aan de beurt.")

    phone = visit(server.link(player(1)), viewport=PHONE, locale="he-IL")
    phone.evaluate(VOICES)
    tap(page, "Anna pakt een steen")
    hears(page, "דנה is aan de beurt.")
    sees(phone, "תורך")
    tap(phone, "לקיחת אבן")
    hears(page, "Anna is aan de beurt.")

    tap(page, "Stenen toevoegen", "Kies rood 1", "Kies rood 2", "Kies rood 3", "Klaar")
    gone(page, "Kies rood 1")
    tap(page, "Einde beurt")
    hears(page, "Uitkomen met 6 is te weinig; er is 30 nodig.")
    sees(phone, "הירידה הראשונה שווה 6; צריך 30.")
    sees(phone, "1-2-3")

    tap(page, "Leg het terug", "Probeert opnieuw", "Stenen gespeeld", "Alle 15: uit!")
    hears(page, "Anna is uit!")
    tap(page, "Ronde tellen", "4", "2", "Punten bewaren")
    hears(page, "Anna wint de ronde. Anna: 42. דנה: min 42.")
    assert {voice for voice, _ in page.evaluate("spoken")} == {"Dutch"}
    assert phone.evaluate("spoken") == []
