"""Photos as phones and computers save them, and the folders that they lie in. No weights are needed."""

import shutil

import numpy as np
import pytest
from PIL import Image

import nnlib
from nnlib import autograd, plots
from nnlib.demos.photos import copy_into, lay_on, quick_enough, second_shot
from nnlib.exercises import find
from nnlib.pretrained import load_photo, photo_features, read_photos

QUARTERS = np.array([[[200, 40, 40], [40, 200, 40]], [[40, 40, 200], [220, 220, 60]]], np.uint8)
UPRIGHT = Image.fromarray(QUARTERS).resize((120, 160), Image.Resampling.NEAREST)


def save(path, picture=UPRIGHT, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **options)
    return path


def quarters(path):
    """The colour in the middle of each quarter, from 0 to 255."""
    photo = load_photo(path)
    assert photo.shape == (224, 224, 3)
    return photo[56::112, 56::112] * 255


@pytest.fixture
def folder(tmp_path):
    for name in "cat/1.jpg", "cat/2.jpg", "dog/1.jpg", "dog/2.jpg":
        save(tmp_path / name)
    return tmp_path


@pytest.mark.parametrize("ending", ["JPG", "jpeg", "png", "HEIC", "avif", "webp", "tif", "gif", "bmp"])
def test_every_format_gives_the_same_picture(tmp_path, ending):
    assert quarters(save(tmp_path / f"a.{ending}")) == pytest.approx(QUARTERS, abs=8)


@pytest.mark.parametrize("ending", ["jpg", "heic", "png", "webp", "tif"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_a_photo_is_turned_upright_once(tmp_path, ending, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = save(tmp_path / f"a.{ending}", UPRIGHT.transpose(Image.Transpose[stored]), exif=exif.tobytes())
    assert quarters(path) == pytest.approx(QUARTERS, abs=8)


@pytest.mark.parametrize(("mode", "ending"), [("CMYK", "jpg"), ("CMYK", "tif"), ("RGBA", "png")])
def test_other_ways_to_store_colour(tmp_path, mode, ending):
    assert quarters(save(tmp_path / f"a.{ending}", UPRIGHT.convert(mode))) == pytest.approx(QUARTERS, abs=8)


@pytest.mark.parametrize("ending", ["png", "tif", "heic"])
def test_grey_is_the_same_in_8_and_in_16_bits(tmp_path, ending):
    grey = UPRIGHT.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    expected = np.asarray(grey)[40::80, 30::60, None].repeat(3, axis=2)
    assert quarters(save(tmp_path / f"8.{ending}", grey)) == pytest.approx(expected, abs=3)
    assert quarters(save(tmp_path / f"16.{ending}", deep)) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize(("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})])
def test_what_is_transparent_becomes_white(tmp_path, mode, options):
    assert (load_photo(save(tmp_path / "a.png", Image.new(mode, (9, 9), 0), **options)) == 1).all()


def test_a_wide_photo_is_cut_and_not_squeezed(tmp_path):
    wide = Image.new("RGB", (900, 300), "red")
    wide.paste("blue", (300, 0, 600, 300))
    assert (load_photo(save(tmp_path / "a.png", wide)) == [0, 0, 1]).all()


def test_a_photo_is_known_by_its_contents(folder):
    save(folder / "cat" / "heic inside.jpg", format="HEIF")
    save(folder / "cat" / "no ending", format="JPEG")
    save(folder / "cat" / "two frames.jpg", format="MPO", save_all=True, append_images=[UPRIGHT])
    photos = read_photos(folder)
    assert (list(photos.labels), photos.notes) == (["cat"] * 5 + ["dog"] * 2, [])


def test_what_systems_leave_about_is_passed_over(folder):
    for name in ".DS_Store", "cat/._1.jpg", "cat/Thumbs.db", "dog/desktop.ini":
        (folder / name).write_bytes(b"\0\5\26\7")
    for name in ".ipynb_checkpoints/1.jpg", "cat/.ipynb_checkpoints/1-checkpoint.jpg", "__MACOSX/cat/1.jpg":
        save(folder / name)
    photos = read_photos(folder)
    assert (list(photos.labels), photos.notes) == (["cat", "cat", "dog", "dog"], [])


def test_videos_are_counted_in_one_note(folder):
    for name in "cat/1.MOV", "cat/2.mov", "dog/1.mp4":
        (folder / name).write_bytes(b"\0\0\0\x14ftypqt  \0\0\0\0qt  ")
    (note,) = read_photos(folder).notes
    assert note.endswith(": 2 .mov, 1 .mp4.")


def test_a_nested_photo_has_the_class_of_its_top_folder(folder):
    path = save(folder / "cat" / "2024" / "May" / "1.jpg")
    photos = read_photos(folder)
    assert photos.labels[photos.paths.index(path)] == "cat"


def test_linked_folders_are_read_and_a_circle_ends(folder, tmp_path_factory):
    elsewhere = save(tmp_path_factory.mktemp("elsewhere") / "1.jpg").parent
    try:
        (folder / "dog" / "more").symlink_to(elsewhere)
        (folder / "cat" / "back").symlink_to(folder)
    except OSError:
        pytest.skip("this account cannot make links")
    assert list(read_photos(folder).labels) == ["cat"] * 2 + ["dog"] * 3


def test_an_accent_is_spelt_one_way(folder):
    (folder / "cat").rename(folder / "cafe\u0301")
    photos = read_photos(folder)
    assert (photos.labels[0], photos.notes) == ("caf\u00e9", [])


@pytest.mark.parametrize("ending", ["jpg", "png", "heic", "webp"])
@pytest.mark.parametrize("share", [0, 0.1, 0.8])
def test_a_photo_that_is_cut_short_is_named_and_left_out(folder, ending, share):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
    path = save(folder / "dog" / f"cut.{ending}", noise)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    photos = read_photos(folder)
    assert len(photos.paths) == len(photos.labels) == 4
    assert [note.partition(":")[0] for note in photos.notes] == [f"Left out dog/cut.{ending}"]
    with pytest.raises(ValueError, match=f"cut.{ending} cannot be used"):
        load_photo(path)


@pytest.mark.parametrize(
    ("name", "picture", "reason"),
    [
        ("loose.jpg", UPRIGHT, "not in a class's subfolder"),
        ("cat/strip.png", Image.new("L", (5000, 1)), "thin strip"),
        ("cat/heights.tif", Image.new("F", (9, 9), 0.5), "8 or 16 bits"),
        ("cat/poster.png", Image.new("1", (400, 400)), "too many pixels"),
    ],
)
def test_a_note_gives_the_reason(folder, monkeypatch, name, picture, reason):
    monkeypatch.setattr(
        Image, "MAX_IMAGE_PIXELS", 15_000
    )  # The other photos only pass the limit for a warning.
    save(folder / name, picture)
    (note,) = read_photos(folder).notes
    assert name in note and reason in note


def test_classes_with_one_photo_or_none_are_noted(folder):
    save(folder / "eel" / "1.jpg")
    (folder / "fox").mkdir()
    photos = read_photos(folder)
    assert photos.labels[-1] == "eel"
    assert "'eel' has only one photo" in photos.notes[0] and "'fox' has no photos" in photos.notes[1]


def test_a_bad_folder_gets_cause_and_cure(folder):
    with pytest.raises(ValueError, match=r"no folder .*mine\.zip.*unpack"):
        read_photos(folder / "mine.zip")
    with pytest.raises(ValueError, match=r"no photos that can be used\. Give it a subfolder.*1\.jpg"):
        read_photos(folder / "cat")
    shutil.rmtree(folder / "dog")
    with pytest.raises(ValueError, match="only one class, 'cat'"):
        read_photos(folder)


def test_new_photos_need_no_subfolders(folder):
    photos = read_photos(folder / "cat", labelled=False)
    assert ([path.name for path in photos.paths], photos.notes) == (["1.jpg", "2.jpg"], [])


def test_one_path_in_place_of_a_list_is_refused_before_any_download():
    with pytest.raises(ValueError, match="takes a list"):
        photo_features("my_photos")


def test_sorting_replaces_nothing_and_never_mingles_two_runs(tmp_path):
    paths = [save(tmp_path / str(angle) / "a.png", UPRIGHT.rotate(angle)) for angle in (0, 90, 180)]
    copy_into(tmp_path / "sorted", paths, ["cat", "cat", "dog"])
    with pytest.raises(ValueError, match="in use already.*another name"):
        copy_into(tmp_path / "sorted", paths, ["dog", "dog", "cat"])
    copies = [tmp_path / "sorted" / name for name in ("cat/a.png", "cat/a (2).png", "dog/a.png")]
    assert set((tmp_path / "sorted").glob("*/*")) == set(copies)
    assert [copy.read_bytes() for copy in copies] == [path.read_bytes() for path in paths]


def test_staged_photos_keep_their_subject(tmp_path):
    picture = load_photo(save(tmp_path / "a.png"))
    assert 0 < np.abs(second_shot(picture) - picture).mean() < 0.1
    on_grass, on_gravel = lay_on(picture, "grass"), lay_on(picture, "gravel")
    assert on_grass[80::64, 80::64][:2, :2] * 255 == pytest.approx(QUARTERS)
    assert (on_grass != on_gravel).any(axis=2).mean() == pytest.approx(1 - (128 / 224) ** 2, abs=0.01)


def test_only_a_convolve_of_many_loops_is_replaced(monkeypatch, capsys):
    worked, clock = find("convolution.convolve").function(), [0]

    def costing(ticks):
        def convolve(pictures, filters):
            clock[0] += ticks
            return worked(pictures, filters)

        return convolve

    def repeat(function, **_):
        start = clock[0]
        function()
        return [clock[0] - start]

    monkeypatch.setattr("timeit.repeat", repeat)
    monkeypatch.setattr(autograd, "convolve", costing(1))
    quick = costing(20)
    assert (quick_enough(quick), capsys.readouterr().out) == (quick, "")
    assert quick_enough(costing(200)) is autograd.convolve
    assert "too slow" in capsys.readouterr().out


def test_the_line_of_a_heat_map_goes_round_its_peak():
    table = np.zeros((7, 7))
    table[1, 5] = 1  # near the top, on the right
    figure = plots.photos([np.zeros((8, 8, 3))], heat=[table])
    corners = np.concatenate([path.vertices for path in figure.ax.collections[0].get_paths()])
    assert (corners.min(axis=0) + corners.max(axis=0)) / 2 == pytest.approx([5.5 / 7, 5.5 / 7])


def test_there_is_a_name_for_each_of_the_thousand_classes():
    names = (nnlib.data_path("photos") / "imagenet_classes.txt").read_text("ascii").splitlines()
    assert (len(names), names[0], names[-1]) == (1000, "tench", "toilet tissue")
