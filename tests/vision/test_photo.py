import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from engine.errors import BadInput
from tests.pictures import STORED, laid, picture_of, png_claiming, reader, rows_in, rows_of, saved
from vision.photo import decode_photo, load_photo
from vision.photo_file import MOST_BYTES

TABLE = "r6 r7 r8 | k9 b9 o9"


@pytest.fixture(scope="module")
def clean():
    return picture_of(laid(TABLE), size=(400, 300))


def differs_by(one, other):
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *[("JPEG", "RGB"), ("JPEG", "CMYK"), ("HEIF", "RGB"), ("WEBP", "RGB")],
        *[("PNG", "RGB"), ("PNG", "RGBA"), ("PNG", "P"), ("BMP", "RGB")],
    ],
)
def test_each_format_reads_the_same_under_a_wrong_and_foreign_name(clean, tmp_path, kind, mode):
    path = tmp_path / "Zoë の 写真.txt"
    path.write_bytes(saved(clean, kind, mode))
    assert rows_of(reader().read(load_photo(path))) == rows_in(TABLE)


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG", "HEIF", "TIFF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(clean, kind, orientation):
    small = clean[::2, ::2]
    assert differs_by(decode_photo(saved(small, kind, orientation=orientation), "a"), small) < 6


def test_transparent_parts_hide_what_is_under_them(clean):
    content = io.BytesIO()
    Image.fromarray(np.dstack([clean, np.zeros(clean.shape[:2], np.uint8)])).save(content, "PNG")
    assert np.ptp(decode_photo(content.getvalue(), "a.png")) == 0


def test_a_picture_is_the_same_however_many_strips_it_is_converted_in(clean, monkeypatch):
    monkeypatch.setattr("vision.photo._STRIP", 7 * clean.shape[1])
    assert np.array_equal(decode_photo(saved(clean, "PNG", "RGBA"), "a.png"), clean)


def test_a_small_png_of_198_megapixels_is_refused_before_it_is_decoded():
    with pytest.raises(BadInput, match="198 megapixels but too little in them"):
        decode_photo(png_claiming(14_070) + bytes(3_900_000), "a.png")


def test_a_panorama_is_read_up_to_the_longest_side_and_refused_beyond_it(clean):
    def panorama(width):
        return saved(np.pad(clean, ((0, 0), (width - clean.shape[1], 0), (0, 0)), "edge"), "JPEG")

    assert reader().read(decode_photo(panorama(32_000), "a.jpg")).width == 32_000
    with pytest.raises(BadInput, match="33000 pixels long"):
        decode_photo(panorama(33_000), "a.jpg")


def test_a_jpeg_with_a_video_after_it_is_read(clean):
    assert differs_by(decode_photo(saved(clean, "JPEG") + b"ftypmp42" * 99, "a.jpg"), clean) < 4


def test_48_megapixels_read_the_same(clean):
    content = io.BytesIO()
    Image.fromarray(clean[..., ::-1]).resize((8000, 6000), Image.BILINEAR).save(content, "JPEG")
    reading = reader().read(decode_photo(content.getvalue(), "a.jpg"))
    assert (reading.width, rows_of(reading)) == (8000, rows_in(TABLE))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF", "GIF"])
def test_a_file_that_is_cut_off_in_its_header_or_later_is_called_so(clean, kind):
    content = saved(clean, kind)
    for length in (20, 100, len(content) // 2, len(content) * 9 // 10):
        with pytest.raises(BadInput, match="part is cut off or damaged"):
            decode_photo(content[:length], "part")


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("lacking", [1, 2])
def test_a_jpeg_that_lacks_only_its_end_marker_is_read_whole(clean, mode, lacking):
    content = saved(clean, "JPEG", mode)
    assert np.array_equal(decode_photo(content[:-lacking], "a.jpg"), decode_photo(content, "a.jpg"))


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_a_cut_off_jpeg_is_noticed_though_it_has_its_end_marker(clean, mode):
    content = saved(clean, "JPEG", mode)
    with pytest.raises(BadInput, match="cut off"):
        decode_photo(content[: len(content) // 2] + content[-2:], "a.jpg")


def test_a_jpeg_with_harmless_padding_is_read(clean):
    content = saved(clean, "JPEG", orientation=6)
    assert differs_by(decode_photo(content[:-2] + bytes(20) + content[-2:], "a.jpg"), clean) < 4


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"r1 r2", "is not a picture")])
def test_other_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        decode_photo(content, "a.jpg")


def test_a_missing_file_a_folder_and_a_huge_file_are_told_apart(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    for name, cause in (("none.jpg", "no file"), ("", "is a folder"), ("huge.jpg", "100 MB")):
        with pytest.raises(BadInput, match=cause):
            load_photo(tmp_path / name)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux's setrlimit")
def test_too_many_pixels_are_refused_before_decoding_under_a_cap_on_memory_and_time(tmp_path):
    path = tmp_path / "vast.png"
    path.write_bytes(png_claiming(40_000))
    capped = (
        "import resource, sys, companion.cli;"
        "resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31));"
        "resource.setrlimit(resource.RLIMIT_CPU, (20, 20));"
        "sys.exit(companion.cli.main())"
    )
    command = [sys.executable, "-c", capped, "read", path, "--data-dir", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (
        2,
        f"tilesight: {path} has 1600 megapixels; the limit is 200.\n",
    )
