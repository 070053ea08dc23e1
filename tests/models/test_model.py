import pickle

import pytest
from brute import refuses

from coalg import *

x = symbols("x")
MODELS = {
    "CRP(alpha=0, theta=x)": lambda v: CRP(theta=v),
    "OrderedCRP(alpha=0, theta=x)": lambda v: OrderedCRP(theta=v),
    "Beta(1, x)": lambda v: Beta(1, v),
    "Dirichlet({0: 1, 1: x})": lambda v: Dirichlet([1, v]),
    "Independent((Beta(1, x),))": lambda v: Independent([Beta(1, v)]),
    "PolyaUrn({'a': x})": lambda v: PolyaUrn({"a": v}),
    "Poisson(x)": poisson,
    "CompoundPoisson(x, 1|1>)": lambda v: CompoundPoisson(v, dirac(1)),
    "GaltonWatson((1 - x)|0> + x|1>)": lambda v: GaltonWatson(bernoulli(v)),
}


@pytest.mark.parametrize("text", MODELS)
def test_models_are_values(text):
    make = MODELS[text]
    assert repr(make(x)) == text
    assert make(x).subs(x="1/2") == make(x).subs({x: 0.5}) == make("1/2") != make(1)
    assert len({make(x), pickle.loads(pickle.dumps(make(x))), make(1)}) == 2
    assert hash(make(x)) != hash(make(1))
    refuses(ValueError, "", make(x).subs, x=-1)
    with pytest.raises(AttributeError, match="cannot be changed"):
        make(x).rate = 2


def test_kinds_differ():
    assert CRP(theta=1) != OrderedCRP(theta=1)
    assert latex(GaltonWatson(dirac(1))) == r"\mathrm{GaltonWatson}\left(1\left|1\right\rangle\right)"
    assert latex(Beta(1, x)) == r"\mathrm{Beta}\left(1,\ x\right)"


def test_symbols_in_infinite_objects_can_be_replaced():
    assert gem(theta=x).subs(x=2).mean().take(3) == gem(theta=2).mean().take(3)
    assert (
        geometric(x).subs(x="1/3").take(3)
        == InfiniteDist(geometric(x).weights).subs(x="1/3").take(3)
        == geometric("1/3").take(3)
    )
    assert (geometric(x).subs(x="1/3").mean(), negative_binomial(2, x).subs(x="1/3").variance()) == (2, 12)
    assert stick_break(1 / (Stream.naturals() + x) ** 2).subs(x=5).mass() == Rational(1, 5)
    assert shift(stick_break(Stream.periodic([x, "1/2"])))[1].subs(x="1/3").take(2) == (
        Rational(1, 2),
        Rational(1, 6),
    )
    assert geometric(x).subs(x=1).take(2) == (1, 0)
    refuses(ValueError, "from 0 to 1", geometric(x).subs, x=2)
