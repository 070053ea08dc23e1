import errno
import os
import stat
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from coalg.exact.errors import InvalidValueError, TooLargeError
from coalg.figures import animate, explore, plot_scene, save
from coalg.figures.files import write_new, write_whole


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


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.png", lambda scene, path: save(Figure(), path, dpi=20)),
        ("a.gif", lambda scene, path: animate(scene, path, frames=2, fps=1, dpi=30)),
        ("a.html", explore),
    ],
)
def test_every_writer_keeps_the_mode_of_the_file_behind_a_link(name, write, scene, tmp_path):
    old = tmp_path / "old"
    old.write_text("old")
    old.chmod(0o640)
    os.utime(old, (0, 0))
    (tmp_path / name).symlink_to(old)
    write(scene, tmp_path / name)
    assert (stat.S_IMODE(old.stat().st_mode), (tmp_path / name).is_symlink()) == (0o640, True)
    assert old.read_bytes() != b"old"
    assert old.stat().st_mtime > 0


def test_a_new_file_has_the_usual_mode_and_the_draft_of_a_private_one_is_private(tmp_path, monkeypatch):
    (tmp_path / "usual").touch()
    path = write_whole(tmp_path / "a", b"1")
    assert path.stat().st_mode == (tmp_path / "usual").stat().st_mode
    path.chmod(0o600)
    modes = []
    monkeypatch.setattr(Path, "write_bytes", lambda draft, _: modes.append(draft.stat().st_mode))
    write_whole(path, b"2")
    assert modes == [path.stat().st_mode] == [stat.S_IFREG | 0o600]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owners(tmp_path):
    path = write_whole(tmp_path / "a", b"1")
    os.chown(path, 1234, 5678)
    status = write_whole(path, b"2").stat()
    assert (status.st_uid, status.st_gid) == (1234, 5678)


def test_a_read_only_file_a_pipe_and_a_loop_of_links_are_left_alone(tmp_path, monkeypatch):
    write_whole(tmp_path / "locked", b"old").chmod(0o444)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    # Root may write anything, so answer as for the file's ordinary owner.
    monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & stat.S_IWUSR))
    for name, cause in ("locked", "read-only"), ("pipe", "Not a regular file"), ("loop", "symbolic links"):
        with pytest.raises(OSError, match=f"{cause}.*{name}"):
            write_whole(tmp_path / name, b"new")
    assert (tmp_path / "locked").read_bytes() == b"old"
    assert (tmp_path / "pipe").is_fifo()
    assert len(list(tmp_path.iterdir())) == 3


def test_a_new_file_steps_past_files_links_and_folders_and_is_written_once(tmp_path):
    (tmp_path / "a.png").write_text("own")
    (tmp_path / "a-2.png").symlink_to("nowhere")
    (tmp_path / "a-3.png").mkdir()
    assert write_new(tmp_path / "a.png", b"new") == write_new(tmp_path / "a.png", b"new")
    assert ((tmp_path / "a.png").read_text(), (tmp_path / "a-4.png").read_text()) == ("own", "new")
    assert len(list(tmp_path.iterdir())) == 4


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
