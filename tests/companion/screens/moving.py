"""Moving tiles as a player does: with a finger, or by taps."""

from tests.companion.screens.driving import button, gone, sees, tap

STILL = """part => new Promise(done => {
    const where = () => JSON.stringify(part.getBoundingClientRect());
    const look = was => requestAnimationFrame(() => requestAnimationFrame(
        () => where() === was ? done(JSON.parse(was)) : look(where())));
    look(where());
})"""
STEPS = 3  # of a finger's way


def middle(part):
    """Once it has stopped sliding."""
    box = part.first.evaluate(STILL)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    """A real touch, on a page that was opened with `has_touch`."""
    device = page.context.new_cdp_session(page)
    for step in range(STEPS + 1):
        x, y = (a + (b - a) * step / STEPS for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    device.detach()


def drag(page, tiles, onto, makes):
    """Onto a tile or a place, which `makes` these words appear. Several are picked up first."""
    if tiles[1:]:
        tap(page, *tiles)
    tile = f"{tiles[-1]}, picked up" if tiles[1:] else tiles[0]
    swipe(page, middle(button(page, tile)), middle(button(page, onto)))
    gone(page, "picked up")
    sees(page, makes)


def move(page, *names):
    """Pick tiles up, the rack's last, and put them down."""
    *tiles, place = names
    tap(page, *tiles)
    sees(page, f"{tiles[-1]}, picked up")
    tap(page, place)
    gone(page, "picked up")
