"""String diagrams, read back by following their wires."""

import random
from itertools import combinations

import pytest

from coalg import *
from coalg.cli.main import main
from coalg.figures import string_diagram
from coalg.figures.strokes import BOX_HEIGHT, Box, Copy, Discard, Wire, Words


def shaped(parents):
    return Network({name: (others, lambda *_: dirac(0)) for name, others in parents.items()})


def spot(x, y):
    return round(x, 6), round(y, 6)


def traced(diagram):
    """For each box, what its wire reaches: boxes, names at the top, or a discard."""
    marks = {
        kind: [m for m in diagram.marks if type(m) is kind] for kind in (Box, Copy, Discard, Wire, Words)
    }

    def reached(place):
        onward = [wire for wire in marks[Wire] if spot(*wire.places[0]) == place]
        assert (len(onward) > 1) == any(spot(dot.x, dot.y) == place for dot in marks[Copy])
        found = [end for wire in onward for end in reached(spot(*wire.places[-1]))]
        found += ["discard" for mark in marks[Discard] if spot(mark.x, mark.y) == place]
        found += [f"out {m.text}" for m in marks[Words] if spot(m.x, m.y - BOX_HEIGHT / 2) == place]
        for box in marks[Box]:
            if abs(place[0] - box.x) < box.width / 2 and place[1] == round(box.y - BOX_HEIGHT / 2, 6):
                found.append(box.text)
        return found

    return {box.text: sorted(reached(spot(box.x, box.y + BOX_HEIGHT / 2))) for box in marks[Box]}


@pytest.mark.parametrize("seed", range(25))
def test_the_wires_are_the_networks_and_nothing_overlaps(seed):
    rng = random.Random(seed)
    names = [f"{'v' * rng.randint(1, 9)}{i}" for i in range(rng.randint(1, 14))]
    parents = {name: rng.sample(names[:i], min(i, rng.randint(0, 3))) for i, name in enumerate(names)}
    outputs = rng.sample(names, rng.randint(0, len(names)))
    diagram = string_diagram(shaped(parents), outputs)
    assert traced(diagram) == {
        name: sorted(
            [child for child in names if name in parents[child]] + [f"out {name}"] * (name in outputs)
        )
        or ["discard"]
        for name in names
    }
    tops = [mark for mark in diagram.marks if type(mark) is Words]
    assert [mark.text for mark in sorted(tops, key=lambda mark: mark.x)] == outputs
    boxes = [mark for mark in diagram.marks if type(mark) is Box]
    assert all(a.y != b.y or abs(a.x - b.x) > (a.width + b.width) / 2 for a, b in combinations(boxes, 2))
    for x, y in (place for mark in diagram.marks if type(mark) is Wire for place in mark.places):
        assert 0 < x < diagram.width
        assert 0 < y < diagram.height


def test_the_joint_evidence_and_an_intervention():
    net = Network(a=bernoulli("1/2"), b=lambda a: bernoulli("1/3"))
    assert traced(string_diagram(net)) == {"a": ["b", "out a"], "b": ["out b"]}
    assert traced(string_diagram(net.given(b=1), "a")) == {
        "a": ["b", "out a"],
        "b": ["evidence"],
        "evidence": [],
    }
    assert traced(string_diagram(net.do(b=1), "b")) == {"a": ["discard"], "b": ["out b"]}


def test_a_tree_is_drawn_without_crossings():
    parents = {"r": [], "a": ["r"], "b": ["r"], "c": ["a"], "d": ["b"], "e": ["a"], "f": ["b"]}
    wires = [mark.places for mark in string_diagram(shaped(parents), []).marks if type(mark) is Wire]
    for (a, b), (c, d) in combinations([places[-2:] for places in wires], 2):
        assert a[1] != c[1] or b[1] != d[1] or (a[0] - c[0]) * (b[0] - d[0]) >= 0


def test_bad_input():
    net = shaped({"rain": []})
    with pytest.raises(InvalidValueError, match="did you mean 'rain'"):
        string_diagram(net, ["rian"])
    with pytest.raises(InvalidValueError, match="twice"):
        string_diagram(net, ["rain", "rain"])
    with pytest.raises(InvalidTypeError, match="Network"):
        string_diagram(bernoulli(1))
    with pytest.raises(TooLargeError, match="variables"):
        string_diagram(shaped({str(i): [] for i in range(101)}))


def test_the_command_takes_parents_or_a_bif_file(tmp_path, capsys):
    Network(a="1|x>", b=lambda a: "1|x>", c=lambda a, b: "1|x>").write(tmp_path / "n.bif")
    pictures = []
    for source in ["--parents", "b: a; c: a, b;"], ["--bif", str(tmp_path / "n.bif")]:
        assert main(["figure", "network", *source, "--outputs", "c", "-o", str(tmp_path / "n.tex")]) == 0
        pictures.append((tmp_path / "n.tex").read_text().partition("\n")[2])
    assert pictures[0] == pictures[1]
    assert string_diagram(shaped({"a": [], "b": ["a"], "c": ["a", "b"]}), "c").tikz() in pictures[0]
    for parents, cause in ("a: b; b: a", "cycle"), ("a; a", "once"), (": a", "once"), ("", "at least one"):
        assert main(["figure", "network", f"--parents={parents}", "-o", str(tmp_path / "n.tex")]) == 2
        assert cause in capsys.readouterr().err
