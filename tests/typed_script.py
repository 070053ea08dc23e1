"""A user's script. CI type-checks it against the built wheel, so the generic types stay useful."""

from typing import assert_type

from coalg import *

coin: Dist[str] = Dist("1/2|H> + 1/2|T>")
die = assert_type(uniform(range(1, 7)), Dist[int])
toss: Channel[int, str] = Channel(lambda pips: coin if pips > 1 else dirac("H"))
letters: Channel[str, int] = Channel.deterministic(len)

assert_type(toss >> die, Dist[str])
assert_type(letters * toss, Channel[int, int])
assert_type(toss.dagger(die), Channel[str, int])
assert_type(toss << {"H"}, Predicate[int])
assert_type(die.map(str) @ die, Dist[tuple[str, int]])
assert_type(die.given(lambda pips: pips > 2).bind(toss), Dist[str])
die.bind(poisson).approximate()
assert_type(coin["H"], Number)
assert_type(Multiset.of(["a"]), Multiset[str])
assert_type(stick_break(["1/2"], ["a", "b"]), Dist[str])
assert_type(stick_break(Stream.constant("1/2")), InfiniteDist)
assert_type(Stream.constant(1).map(str).tail, Stream[str])
assert_type(CRP(theta=1).reseating(3).stationary(), Dist[tuple[int, ...]])
assert_type(float(1 - coin["H"]), float)
toss("one")  # type: ignore[arg-type]
