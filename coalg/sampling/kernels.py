"""The event loops that NumPy cannot vectorise, compiled by Numba on first use.

Compiled code does not see Ctrl-C, so each loop does a bounded amount of work and returns its state
for the caller to resume. Where a loop pauses does not change what it draws.

A restaurant comes with `founder` = 1 - alpha and `second` = theta + alpha, the weights of the two choices
of its second customer. Either can be too small to be worked out from the floats alpha and theta.
"""

import numpy as np
from numpy.random import Generator

from coalg.decimals.compiling import njit
from coalg.sampling.compiling import uninterrupted
from coalg.sampling.inputs import LARGE, Floats, Ints

BURST = 1 << 20
"""About how many events a loop runs before it returns to Python."""


@njit
def _binomial(rng: Generator, trials: int, p: float) -> int:
    """How many of so many uniform points lie below p. NumPy's sampler is left a number that it can take.

    Point i from the left is at Beta(i, trials + 1 - i), and the points on each side of it are uniform there.
    """
    count, sign = 0, 1
    while trials > LARGE:
        if p > 0.5:
            count, sign, p = count + sign * trials, -sign, 1 - p
        i = int(trials * p) + 1
        x = rng.beta(float(i), float(trials + 1 - i))
        if x < p:
            count, trials, p = count + sign * i, trials - i, (p - x) / (1 - x)
        else:
            trials, p = i - 1, p / x
    return count + sign * rng.binomial(trials, p)


@uninterrupted
@njit
def share_out(rng: Generator, trials: int, chances: Floats, order: Ints, counts: Ints) -> None:
    """Fill in a multinomial draw. `order` has the likeliest outcome first, which takes what is left."""
    totals = np.cumsum(chances[order])
    for i in range(len(order) - 1, 0, -1):
        counts[order[i]] = _binomial(rng, trials, chances[order[i]] / totals[i])
        trials -= counts[order[i]]
    counts[order[0]] = trials


@uninterrupted
@njit
def seat(
    rng: Generator,
    founder: float,
    second: float,
    most: int,
    seats: Ints,
    joined: Ints,
    first: int,
    tables: int,
) -> int:
    """Seat the customers from `first` on, and return the number of tables.

    A table's weight m - alpha is 1 for each customer who joined it, plus 1 - alpha for its founder.
    """
    last, opened = min(first + BURST, len(seats)), tables
    for n in range(first, last):
        joiners = n - tables
        u = rng.random() * (n - 1 + founder + second)
        if u < joiners and tables > 0:
            seats[n] = ~int(u)
        elif tables > 0 and (u - joiners < tables * founder or tables == most):
            seats[n] = min(int((u - joiners) / founder), tables - 1)
        else:
            seats[n] = tables
            tables += 1
    # A negative seat names a joiner to sit with. Looked up in a pass of their own, the cache misses overlap.
    for n in range(first, last):
        if seats[n] == opened:
            opened += 1
        else:
            seats[n] = joined[n - opened] = joined[~seats[n]] if seats[n] < 0 else seats[n]
    return tables


@uninterrupted
@njit
def break_tables(
    rng: Generator,
    alpha: float,
    founder: float,
    second: float,
    most: int,
    sizes: Ints,
    before: int,
    waiting: int,
) -> tuple[int, int]:
    """Fill `sizes` with the tables after the first `before`; return how many, and who still waits."""
    for i in range(len(sizes)):
        j = before + i + 1
        a, b = founder, second + (j - 1) * alpha
        odds = 0.0
        if j != most:
            # The odds against Beta(a, b), by Gamma(a) = Gamma(a + 1) U^(1/a), cannot underflow to 0/0.
            odds = rng.standard_gamma(b + 1) / rng.standard_gamma(a + 1)
            odds *= np.exp(rng.standard_exponential() / a - rng.standard_exponential() / b)
        if odds >= 1:
            sizes[i] = 1 + _binomial(rng, waiting - 1, 1 / (1 + odds))
        else:
            sizes[i] = waiting - _binomial(rng, waiting - 1, odds / (1 + odds))
        waiting -= sizes[i]
        if waiting == 0:
            return i + 1, 0
    return len(sizes), waiting


@njit
def _gap(rng: Generator, alpha: float, theta: float, tables: int) -> int:
    """Where a new table opens: 0 for the far left, or i for directly right of the i-th table."""
    u = rng.random() * (theta + tables * alpha) - theta
    return 0 if u < 0 or tables == 0 else 1 + min(int(u / alpha), tables - 1)


@uninterrupted
@njit
def link_tables(rng: Generator, alpha: float, theta: float, right: Ints, first: int) -> None:
    """Insert tables into a linked list, in which node 0 is the far left and table i is node i + 1."""
    for table in range(first, min(first + BURST, len(right) - 1)):
        left = _gap(rng, alpha, theta, table)
        right[table + 1] = right[left]
        right[left] = table + 1


@njit
def follow_links(right: Ints, order: Ints, first: int) -> None:
    """Write out that list from position `first` on."""
    node = order[first - 1] + 1 if first else 0
    for i in range(first, min(first + BURST, len(order))):
        node = right[node]
        order[i] = node - 1


@uninterrupted
@njit
def cut_runs(
    rng: Generator,
    alpha: float,
    founder: float,
    largest: float,
    masses: Floats,
    kinds: Floats,
    hits: Ints,
    right: Ints,
    done: int,
    used: int,
) -> tuple[int, int]:
    """Cut the runs of a linked list while there is room; return how many pieces are final, and exist.

    A piece is a run(u) if its kind u is above 0. It keeps its left part, and the other two go at the end.
    """
    while done < used and used + 2 < len(masses):
        if kinds[done] == 0 or (masses[done] <= largest and hits[done] < 2):
            done += 1
            continue
        left, table, rest = rng.standard_gamma(kinds[done]), rng.standard_gamma(founder), 0.0
        if alpha > 0:
            rest = rng.standard_gamma(alpha)
        scale = masses[done] / (left + table + rest)
        masses[done], masses[used], masses[used + 1] = scale * left, scale * table, scale * rest
        kinds[used], kinds[used + 1] = 0, alpha
        moved = _binomial(rng, hits[done], (table + rest) / (left + table + rest))
        hits[used] = _binomial(rng, moved, table / (table + rest)) if moved else 0
        hits[done], hits[used + 1] = hits[done] - moved, moved - hits[used]
        right[used + 2], right[used + 1], right[done + 1] = right[done + 1], used + 2, used + 1
        used += 2
    return done, used


@uninterrupted
@njit
def reseat(
    rng: Generator,
    alpha: float,
    theta: float,
    founder: float,
    second: float,
    most: int,
    openings: Floats,
    ordered: bool,
    seats: Ints,
    sizes: Ints,
    names: Ints,
    order: Ints,
    tables: int,
    opened: int,
    steps: int,
) -> tuple[int, int, int]:
    """Reseat customers; return the tables in use, the tables ever opened, and the steps left.

    `order` is a permutation of the slots: those in use from left to right, then the free ones. Unless it
    is empty, `openings[k]` is the chance of a new table beside k, and a NaN there that is needed ends the
    call.
    """
    n, work = len(seats), 0
    while steps > 0 and work < BURST:
        if len(openings) and np.isnan(openings[tables] + openings[tables - 1]):
            break
        steps -= 1
        work += 1
        customer = int(rng.random() * n)
        slot = seats[customer]
        sizes[slot] -= 1
        if sizes[slot] == 0:
            tables -= 1
            work += tables
            passed = False
            for i in range(tables):
                passed = passed or order[i] == slot
                if passed:
                    order[i] = order[i + 1]
            order[tables] = slot
        opening = (
            openings[tables] * (n - 2 + founder + second) if len(openings) else second + (tables - 1) * alpha
        )
        if tables == 0 or (tables != most and rng.random() * (n - 2 + founder + second) < opening):
            slot = order[tables]
            gap = _gap(rng, alpha, theta, tables) if ordered else tables
            for i in range(tables, gap, -1):
                order[i] = order[i - 1]
            order[gap] = slot
            names[slot] = opened
            tables += 1
            opened += 1
        elif alpha < 0 and rng.random() * (n - 1 - tables * alpha) >= n - 1:
            slot = order[int(rng.random() * tables)]
        else:
            # Another customer's table has weight m; keeping it with chance 1 - alpha/m makes that m - alpha.
            while True:
                other = int(rng.random() * (n - 1))
                slot = seats[other + (other >= customer)]
                if rng.random() * sizes[slot] >= alpha or n == 2:
                    break
        seats[customer] = slot
        sizes[slot] += 1
    return tables, opened, steps


@njit
def _add(sums: Ints, kind: int, change: int) -> None:
    """Change one count in a Fenwick tree, where sums[i] covers the counts from i & (i + 1) to i."""
    while kind < len(sums):
        sums[kind] += change
        kind |= kind + 1


@njit
def _individual(rng: Generator, sums: Ints) -> int:
    """The type of a uniform individual. The tree's length is a power of 2, so it ends with their number."""
    rank, kind, stride = min(int(rng.random() * sums[-1]), sums[-1] - 1), 0, len(sums) // 2
    while stride > 0:
        passed = rank >= sums[kind + stride - 1]
        rank -= passed * sums[kind + stride - 1]
        kind, stride = kind + passed * stride, stride // 2
    return kind


@uninterrupted
@njit
def moran(
    rng: Generator,
    now: Ints,
    starts: Ints,
    children: Ints,
    chances: Floats,
    to_present: float,
    recorded: Ints,
    counts: Ints,
    step: int,
    row: int,
) -> tuple[int, int, int]:
    """Replace individuals, and fill in `counts` at the `recorded` steps.

    Return the next step and row, and how many types were passed over in the search for mutants.
    """
    sums, work, passed = np.zeros(1 << int(np.ceil(np.log2(len(now)))), np.int64), 0, 0
    for kind in range(len(now)):
        _add(sums, kind, now[kind])
    while row < len(recorded) and work + passed < BURST + len(now):
        if step == recorded[row]:
            counts[row] = now
            row, work = row + 1, work + len(now)
            continue
        child = _individual(rng, sums)
        if len(children):
            i, u = starts[child], rng.random()
            while i + 1 < starts[child + 1] and u >= chances[i]:
                i, u, passed = i + 1, u - chances[i], passed + 1
            child = children[i]
        elif rng.random() < to_present:
            child = int(rng.random() * len(now))
            while now[child] == 0:
                child, passed = int(rng.random() * len(now)), passed + 1
        for kind, change in ((_individual(rng, sums), -1), (child, 1)):
            now[kind] += change
            _add(sums, kind, change)
        step, work = step + 1, work + 1
    return step, row, passed


@njit
def _next_birth(
    rng: Generator, top: float, floor: float, rate: float, arrivals: float
) -> tuple[float, float]:
    """Lower the scaffolding from `top` to its next jump; return that level and the clade's floor.

    Above the floor, jumps come at `rate`. Below it the clade is over, and the next is an immigrant's,
    which arrive at `arrivals`. A negative level means that the scaffolding reached 0 first.
    """
    level = top - rng.standard_exponential() / rate
    if level > floor:
        return level, floor
    floor -= rng.standard_exponential() / arrivals
    return floor, floor


@uninterrupted
@njit
def updown(
    rng: Generator,
    alpha: float,
    theta: float,
    height: float,
    start: Ints,
    state: tuple[float, float, int, int],
    levels: Floats,
    sizes: Ints,
) -> tuple[int, tuple[float, float, int, int]]:
    """Fill `levels` and `sizes` with the knots of spindles; return how many, and the state.

    A spindle ends with a knot of size 0, at level infinity if it was cut. The state is the level, the
    clade's floor, the size of the table in progress, and the number of starting tables used.
    """
    level, floor, m, started = state
    for i in range(len(levels)):
        if m == 0:
            level, floor = _next_birth(rng, level, floor, alpha, theta)
            m = 1
            if not level > 0:
                if started == len(start):
                    return i, (0.0, 0.0, 0, started)
                level, floor, m = 0.0, 0.0, start[started]
                started += 1
            levels[i] = level
        else:
            rate = 2 * m - alpha
            level += rng.standard_exponential() / rate
            if level > height:
                level, m = height, 0
                levels[i] = np.inf
            else:
                m += 2 * (rng.random() * rate >= m) - 1
                levels[i] = level
        sizes[i] = m
    return len(levels), (level, floor, m, started)


@uninterrupted
@njit
def stable_jumps(
    rng: Generator,
    alpha: float,
    theta: float,
    height: float,
    cutoff: float,
    start: Floats,
    state: tuple[float, float, int],
    births: Floats,
    lifetimes: Floats,
) -> tuple[int, tuple[float, float, int]]:
    """Fill in a stable scaffolding's jumps; return how many, and (level, floor, starting tables used)."""
    level, floor, started = state
    rate = alpha / ((1 + alpha) * cutoff)
    for i in range(len(births)):
        level, floor = _next_birth(rng, level, floor, rate, rate * theta / alpha)
        if level > 0:
            lifetimes[i] = cutoff * np.exp(rng.standard_exponential() / (1 + alpha))
        elif started == len(start):
            return i, (0.0, 0.0, started)
        else:
            level, floor, lifetimes[i] = 0.0, 0.0, start[started]
            started += 1
        births[i] = level
        level = min(level + lifetimes[i], height)
    return len(births), (level, floor, started)


@uninterrupted
@njit
def bessel_steps(
    rng: Generator, dimension: float, levels: Floats, sizes: Floats, offsets: Ints, ends: Floats, first: int
) -> None:
    """Fill in squared Bessel bridges from knot `first` on, each from its first knot to 0 at its end.

    An infinite end gives the process itself.
    """
    path = np.searchsorted(offsets, first, side="right") - 1
    for i in range(first, min(first + BURST, len(levels))):
        if i == offsets[path + 1]:
            path += 1
        if i == offsets[path]:
            continue
        end, h = ends[path], levels[i] - levels[i - 1]
        if levels[i] >= end:
            sizes[i] = 0
        elif h <= 0:
            sizes[i] = sizes[i - 1]
        else:
            u = 1.0 if end == np.inf else (end - levels[i]) / (end - levels[i - 1])
            freedom, centre = dimension, sizes[i - 1] * u / h
            if freedom <= 1 and centre > LARGE:
                # NumPy would add 2 to the freedom for each arrival up to the time centre / 2, by a Poisson
                # count. With the first arrival drawn here, it goes by a normal variable.
                freedom, centre = freedom + 2, centre - 2 * rng.standard_exponential()
            sizes[i] = h * u * rng.noncentral_chisquare(freedom, centre)


@uninterrupted
@njit
def halve_and_double(
    rng: Generator, population: int, emigration: float, state: tuple[int, int], sizes: Ints
) -> tuple[int, tuple[int, int]]:
    """Fill `sizes` with runs of Z' = 2 Bin(Z, 1/2) - Ber(emigration), each ending in a 0.

    The state is the size of the run in progress, and the number of runs not yet begun.
    """
    z, waiting = state
    for i in range(len(sizes)):
        if z > 0:
            z = max(0, 2 * _binomial(rng, z, 0.5) - (rng.random() < emigration))
        elif waiting > 0:
            z = population
            waiting -= 1
        else:
            return i, (0, 0)
        sizes[i] = z
    return len(sizes), (z, waiting)
