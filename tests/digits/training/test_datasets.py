import shutil
from zipfile import ZipFile

import numpy as np
import pytest

from inkledger.digits.training.datasets import load_split
from inkledger.errors import InputError
from inkledger.limits import Limits

BITMAP = "0000\n0100\n0100\n0000\n"


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(BITMAP)
    return folder


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["7_12.txt", "4-097.txt", "ann/9.txt"], [4, 7, 9]),
        (["3/001.txt", "8/a.txt", "set/5/5_1.txt"], [3, 8, 5]),
        (["2_a.txt", ".DS_Store", "__MACOSX/2_a.txt", "Thumbs.db", "README.txt"], [2]),
        (["3/note.txt", "3/notes 2.txt"], [3, 3]),
    ],
)
def test_labels_come_from_names_or_subfolders(tmp_path, names, labels, zipped):
    path = write(tmp_path / "1", *names)
    if zipped:
        path = tmp_path / shutil.make_archive(tmp_path / "set", "zip", path)
    digits, test = load_split(path, Limits())
    assert digits.labels.tolist() == labels
    assert test is None


def test_a_table_of_labels_overrules_names(tmp_path):
    write(tmp_path, "47_1.txt", "b.txt")
    (tmp_path / "labels.csv").write_text("file,label\n47_1.txt,1\nb.txt,7\n")
    assert load_split(tmp_path, Limits())[0].labels.tolist() == [1, 7]


def test_linked_folders_are_followed_once(tmp_path):
    write(tmp_path, "elsewhere/a.txt", "set/2/a.txt")
    (tmp_path / "set/5").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set/2/loop").symlink_to(tmp_path / "set")
    assert load_split(tmp_path / "set", Limits())[0].labels.tolist() == [2, 5]


def test_a_parent_of_training_and_test_digits_is_split(tmp_path):
    write(tmp_path, "x/trainingDigits/1_0.txt", "x/trainingDigits/2_0.txt", "x/testDigits/3_0.txt")
    assert [each.labels.tolist() for each in load_split(tmp_path, Limits())] == [[1, 2], [3]]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["scan.txt"], "scan.txt has no label"),
        (["1/7_a.txt"], "a 1 by its folder but a 7 by its name"),
        (["47_1.txt"], "47_1.txt is named after several digits"),
        (["a.txt", "1.txt", "b.txt"], r"a.txt has no label.*\n.*b.txt has no label"),
        (["README.md"], "no bitmaps or pictures"),
        ([], "holds no files"),
    ],
)
def test_unclear_labels_are_refused(tmp_path, names, cause):
    with pytest.raises(InputError, match=cause):
        load_split(write(tmp_path, *names), Limits())


@pytest.mark.parametrize("shape", [(10, 32, 32), (10, 1024), (10, 32, 32, 1), (10, 1, 32, 32)])
@pytest.mark.parametrize("kind", [np.uint8, float, str])
def test_arrays(tmp_path, tiles, shape, kind):
    np.savez(tmp_path / "a.npz", images=tiles.reshape(shape), labels=np.arange(10).astype(kind))
    digits, _ = load_split(tmp_path / "a.npz", Limits())
    assert digits.labels.tolist() == list(range(10))
    assert np.array_equal(np.array([ink.pixels for ink in digits.inks]) > 0.5, tiles > 0.56)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"x": np.zeros(3)}, "named images and labels"),
        ({"images": np.array([None]), "labels": [1]}, "holds objects"),
        ({"images": np.zeros(4), "labels": [1]}, "have shape"),
        ({"images": np.zeros((2, 4, 4)), "labels": [1, -1]}, "Label 1 .* is '-1'"),
    ],
)
def test_bad_arrays(tmp_path, arrays, cause):
    np.savez(tmp_path / "a.npz", **arrays)
    with pytest.raises(InputError, match=cause):
        load_split(tmp_path / "a.npz", Limits())


def test_damaged_and_oversized_zips(tmp_path):
    path = tmp_path / "a.zip"
    with ZipFile(path, "w") as archive:
        archive.writestr("1_a.txt", BITMAP)
    with pytest.raises(InputError, match="MAX_UNPACKED_BYTES"):
        load_split(path, Limits(max_unpacked_bytes=10))
    path.write_bytes(path.read_bytes().replace(b"0100", b"0110"))
    with pytest.raises(InputError, match=r"Cannot unpack .*1_a\.txt"):
        load_split(path, Limits())
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match=r"a\.zip is damaged"):
        load_split(path, Limits())
