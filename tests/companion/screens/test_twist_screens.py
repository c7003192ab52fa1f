import cv2

from datasets.render.style import Style
from datasets.render.surface import plain
from tests.browser import PHONE
from tests.companion.screens.driving import gone, sees, tap, upload
from tests.pictures import laid, picture_of


def test_a_photo_is_read_again_for_twist_and_a_joker_in_doubt_is_asked(server, visit, tmp_path):
    """The second row's joker has the plain one's ink, though only a double would fit there."""
    tiles = laid("k4 JD k7 | b1 J b4 | r8 JM r8")
    picture = picture_of(tiles, surface=plain, style=Style(red_jokers=True))
    cv2.imwrite(str(photo := tmp_path / "table.png"), picture)
    page = visit(server.url, viewport=PHONE)
    tap(page, "Check a photo")
    upload(page, "Photo of the table", photo)
    sees(page, "Black 4-joker-7 is not a meld")
    tap(page, "Rules: Relaxed")
    page.get_by_role("button", name="Twist. ").dispatch_event("click")
    sees(page, "Not sure about 1 tile")
    tap(page, "Check the unsure tiles", "It is double joker")
    sees(page, "Every row is legal")
    gone(page, "Not sure about")
