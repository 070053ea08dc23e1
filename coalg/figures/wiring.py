"""Laying out a string diagram, which is read from the bottom up as in Jacobs's books.

A box's wire rises as far as the last row that uses it, and is copied just below each row that does.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

from coalg.figures.diagrams import Diagram, Mark
from coalg.figures.layering import Layering
from coalg.figures.strokes import BOX_HEIGHT, Box, Copy, Discard, Wire, Words, text_width
from coalg.figures.style import check_legible
from coalg.notation.tex import visible

_STUB = 0.7
"""From the top of a row to its copy dots and discards."""
_GAP = 1.1
_MARGIN = 0.4
_MOST_EMS = 1500
"""TeX has no length much above this."""


class Part(NamedTuple):
    """A box, with the wires that it reads and the one that it gives, if any."""

    text: str
    inputs: tuple[str, ...]
    output: str | None


class _Item(NamedTuple):
    """What stands in a row: a box, a wire on its way past, or a wire's end at the top."""

    kind: Literal["box", "wire", "end"]
    row: int
    name: int | str


def _rows_of(parts: Sequence[Part]) -> list[int]:
    """Each box goes just above its inputs, or if it has none, just below its first reader."""
    row: dict[str | None, int] = {}
    rows = []
    for part in parts:
        rows.append(1 + max((row[wire] for wire in part.inputs), default=-1))
        row[part.output] = rows[-1]
    for i, part in enumerate(parts):
        if not part.inputs:
            readers = (rows[j] for j, other in enumerate(parts) if part.output in other.inputs)
            rows[i] = min(readers, default=max(rows) + 1) - 1
    return rows


def _links(
    parts: Sequence[Part], outputs: Sequence[str]
) -> tuple[list[list[_Item]], dict[_Item, list[_Item]]]:
    """The rows, and for each item that carries a wire, the items of the next row that get it."""
    boxes = [_Item("box", row, i) for i, row in enumerate(_rows_of(parts))]
    top = 1 + max(box.row for box in boxes)
    ends = [_Item("end", top, wire) for wire in outputs]
    links = {}
    for item, part in zip(boxes, parts, strict=True):
        if part.output is None:
            continue
        readers = [box for box, other in zip(boxes, parts, strict=True) if part.output in other.inputs]
        readers += [end for end in ends if end.name == part.output]
        while True:
            links[item] = [reader for reader in readers if reader.row == item.row + 1]
            if all(reader.row <= item.row + 1 for reader in readers):
                break
            onward = _Item("wire", item.row + 1, part.output)
            links[item].append(onward)
            item = onward
    items = dict.fromkeys([*boxes, *links, *ends])
    return [[item for item in items if item.row == row] for row in range(top + bool(ends))], links


def wired(parts: Sequence[Part], outputs: Sequence[str], *, in_order: bool) -> Diagram:
    """The diagram of these boxes, each listed after those that it reads. An unread wire is discarded.

    The `outputs` end at the top under their names: from the left if `in_order`, and otherwise as suits the
    wires.
    """
    rows, links = _links(parts, outputs)
    sources = defaultdict(list)
    for source, targets in links.items():
        for target in targets:
            sources[target].append(source)
    texts = {
        item: visible(parts[item.name].text if isinstance(item.name, int) else item.name).replace("\n", r"\n")
        for row in rows
        for item in row
        if item.kind != "wire"
    }
    sizes = {item: max(text_width(text) + 1, 0.8 * len(sources[item]), 1.7) for item, text in texts.items()}
    widths: dict[Hashable, float] = {item: sizes.get(item, 0) + _GAP for row in rows for item in row}
    layering = Layering(rows, [(source, target) for source in links for target in links[source]])
    layering.untangle(keep_top=in_order and bool(outputs))
    x = layering.places(widths, {item: 1 if item in texts else 12 for item in widths})
    width = max(x[item] + widths[item] / 2 for item in x)
    check_legible("ems of width", round(width), _MOST_EMS)

    def port(source: _Item, target: _Item) -> float:
        """Where a wire enters. A box knows its inputs by their names, so they need not cross."""
        others = sorted(sources[target], key=x.__getitem__)
        return x[target] + sizes.get(target, 0) * ((others.index(source) + 0.5) / len(others) - 0.5)

    marks: list[Mark] = []
    y = _MARGIN
    for row in rows:
        roof, fork = y + BOX_HEIGHT, y + BOX_HEIGHT + _STUB
        reach = max((abs(port(a, b) - x[a]) for a in row for b in links.get(a, ())), default=0)
        above = fork + 1.2 + 0.5 * reach**0.75
        for item in row:
            if item.kind != "wire":
                place = x[item], y + BOX_HEIGHT / 2, texts[item]
                marks.append(Box(*place, sizes[item]) if item.kind == "box" else Words(*place))
            if item not in links:
                continue
            stub = (x[item], y if item.kind == "wire" else roof), (x[item], fork)
            ports = [(port(item, target), above) for target in links[item]]
            if len(ports) == 1:
                marks.append(Wire((*stub, *ports)))
            else:
                marks += [Wire(stub), Copy(*stub[1]) if ports else Discard(*stub[1])]
                marks += [Wire((stub[1], end), branches=True) for end in ports]
        y = above
    return Diagram(tuple(marks), width, (roof if outputs else fork + _MARGIN) + _MARGIN)
