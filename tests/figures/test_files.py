import errno
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from coalg.exact.errors import InvalidValueError, TooLargeError
from coalg.figures import animate, plot_scene, save


@pytest.mark.parametrize(("suffix", "mark"), [("png", b"\x89PNG"), ("SVG", b"<svg"), ("pdf", b"%PDF")])
def test_the_suffix_picks_the_format_and_the_bytes_depend_on_the_picture_alone(
    suffix, mark, scene, tmp_path, monkeypatch
):
    def write(name, date):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", date)
        ax = plot_scene(scene, ax=Figure().add_subplot())
        return save(ax, tmp_path / f"{name}.{suffix}", description="made so", dpi=40).read_bytes()

    content = write("a", "0")
    assert mark in content[:300]
    assert b"made so" in content
    assert content == write("b", "1000000000")


def test_a_write_that_fails_halfway_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    old = tmp_path / "a.png"
    old.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match=r"No space left.*a\.png"):
        save(Figure(), old)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


def test_writing_to_a_link_updates_the_file_it_names(tmp_path):
    (tmp_path / "link.png").symlink_to("real.png")
    save(Figure(), tmp_path / "link.png", dpi=20)
    assert (tmp_path / "link.png").is_symlink()
    assert (tmp_path / "real.png").read_bytes().startswith(b"\x89PNG")


def test_bad_targets_and_absurd_sizes_are_refused(scene, tmp_path):
    (tmp_path / "folder.png").mkdir()
    for name, cause in ("a.jpg", "must end in"), ("folder.png", "is a folder"), ("no/a.png", "no folder"):
        with pytest.raises(InvalidValueError, match=cause):
            save(Figure(), tmp_path / name)
    with pytest.raises(TooLargeError, match="pixels"):
        save(Figure(), tmp_path / "a.png", dpi=10**5)
    with pytest.raises(TooLargeError, match="frames"):
        animate(scene, tmp_path / "a.gif", frames=10**9)
    with pytest.raises(InvalidValueError, match="fps"):
        animate(scene, tmp_path / "a.gif", fps=100)
