import os

from tests.browser import chromium, playwright, visit

__all__ = ["chromium", "playwright", "visit"]

os.environ["LANGUAGE"] = "en"  # whatever this computer speaks
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the app, also where NumPy is imported before it
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # no test has a say in when this computer sleeps

# `make check` leaves these out, and whatever drives a browser.
SLOW = (
    "tests/companion/cameras/",
    "tests/companion/commands/test_released_keys.py",
    "tests/companion/match/test_whole_evenings.py",
    "tests/companion/test_bad_day.py",
    "tests/companion/test_read_and_teach.py",
    "tests/datasets/",
    "tests/engine/solver/",
    "tests/vision/",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_collection_modifyitems(config, items):
    def is_slow(test):
        return test.nodeid.startswith(SLOW) or "playwright" in test.fixturenames

    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [test for test in items if not is_slow(test)]
    items.sort(key=is_slow, reverse=True)  # so that no worker is left alone with a long file
