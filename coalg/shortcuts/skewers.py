"""The number of tables in a skewer that has n customers, with no table of its compositions.

Say K customers of the start stay, at J tables. Given n, the others come as they would to a restaurant.
"""

from collections import Counter

from coalg.exact.counting import choose, factorial, rising
from coalg.exact.limits import check_size
from coalg.kets.dist import Dist
from coalg.models.partitions.updown import Skewer


def tables_among(skewer: Skewer, n: int) -> Dist[int]:
    crp, y, first = skewer.restaurant.unordered, skewer.level, sum(skewer.start)
    check_size("this law of the number of tables", (min(first, n) + 1) * (len(skewer.start) + 1) * n, n)
    ways = Counter({(0, 0): 1})
    for m in skewer.start:
        before, ways = ways, Counter()
        for (stay, lasting), count in before.items():
            for k in range(min(m, n - stay) + 1):
                ways[stay + k, lasting + (k > 0)] += count * int(choose(m, k))

    def tables(stay: int, lasting: int) -> Dist[int]:
        sizes = [stay - lasting + 1] + [1] * (lasting - 1) if lasting else []
        return crp.new_tables(sizes, n - stay).map(lambda j: lasting + j)  # type: ignore[no-any-return]

    # This is s^(2 K) (1 - s)^(first - K) NB(K + theta) at n - K, without the factors that all share.
    most = min(first, n)
    weights = [
        y ** (2 * (most - k)) * rising(k + crp.theta, n - k) / factorial(n - k) for k in range(most + 1)
    ]
    stayers = Dist.from_weights({pair: count * weights[pair[0]] for pair, count in ways.items()})
    return stayers.bind(lambda pair: tables(*pair))  # type: ignore[no-any-return]
