"""Times one posterior in each published network of 20 to 70 variables, beside pgmpy's floats.

The networks are those of the bnlearn repository, as pgmpy ships them. Reading is not timed. Each query has
seeded evidence on three leaves, taken from one draw of the network, and asks for one other variable.
"""

import random
import statistics
from importlib.resources import files

from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
from timing import cpu_time, header, row, shown

from coalg import Network
from coalg.networks.bif_reader import text_of

NAMES = ["child", "insurance", "water", "mildew", "alarm", "barley", "hailfinder", "hepar2"]
QUERIES = 5


def queries(net: Network) -> list[tuple[str, dict[str, str]]]:
    rng = random.Random(0)
    inner = {parent for parents in net.parents.values() for parent in parents}
    leaves = [name for name in net.variables if name not in inner]
    found = []
    for draw in net.sample(QUERIES, rng=0):
        seen = rng.sample(leaves, min(3, len(leaves)))
        found.append((rng.choice([n for n in net.variables if n not in seen]), {n: draw[n] for n in seen}))
    return found


def compared(net: Network, peer: VariableElimination, name: str, seen: dict[str, str]) -> tuple[float, float]:
    """Our seconds and pgmpy's for one query, whose answers must agree."""
    ours, exact = cpu_time(lambda: net.given(seen).marginal(name), 0.1)
    theirs, floats = cpu_time(lambda: peer.query([name], seen, show_progress=False), 0.1)
    for state, p in zip(floats.state_names[name], floats.values, strict=True):
        assert abs(float(exact[state]) - p) < 1e-5, (name, seen)  # pgmpy does not scale rounded rows
    return ours, theirs


def main() -> None:
    header("One posterior in a network", "network", "variables", "coalg, ms", "pgmpy, ms", "ratio")
    ratios = []
    for name in NAMES:
        text = text_of(str(files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz"))
        net, peer = Network.from_bif(text), VariableElimination(BIFReader(string=text).get_model())
        times = [compared(net, peer, *query) for query in queries(net)]
        ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
        ratios.append(theirs / ours)
        row(name, len(net.variables), shown(ours), shown(theirs), f"{ratios[-1]:.2g}")
    row("geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.2g}")
    print("\nThe target is 0.5 as a geometric mean, with exact answers.")


if __name__ == "__main__":
    main()
