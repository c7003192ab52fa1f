from tests.companion.screens.driving import save_photo, sees, tap, upload


def test_a_set_is_taught_from_two_photos_and_forgotten(server, visit, tmp_path):
    page = visit(server.url)
    tap(page, "More", "Teach it my set")
    upload(page, "Photo of my set", save_photo(tmp_path / "1.png", "k1-13 | b1-13"))
    sees(page, "Found 2 full rows")
    upload(page, "Add a second photo", save_photo(tmp_path / "2.png", "r1-13 | o1-13 | J J"))
    sees(page, "Learnt your set")
    tap(page, "Forget my set", "Forget it")
    sees(page, "Your set is forgotten")
