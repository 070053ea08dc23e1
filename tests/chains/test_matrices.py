from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy
from brute import refuses

from coalg import *

P = [[0.9, 0.1, 0], [0.2, 0.3, 0.5], [0, 1, 0]]
TYPED = {0: "9/10|0> + 1/10|1>", 1: "1/5|0> + 3/10|1> + 1/2|2>", 2: "1|1>"}
FORMS = [
    list,
    lambda m: tuple(map(tuple, m)),
    lambda m: list(np.array(m)),
    np.array,
    lambda m: np.array(m, dtype=np.float32),
    lambda m: np.array(m, dtype=object),
    lambda m: scipy.sparse.csr_matrix(m).todense(),
    scipy.sparse.csr_array,
    scipy.sparse.coo_matrix,
    lambda m: scipy.sparse.dok_array(np.array(m)),
    lambda m: sympy.Matrix(m).applyfunc(sympy.nsimplify),
    lambda m: sympy.SparseMatrix(m).as_immutable(),
    pd.DataFrame,
    lambda m: pd.DataFrame(m).astype({0: np.float32}).iloc[::-1, [1, 2, 0]],
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_matrix(form):
    assert Channel(form(P)) == MarkovChain(form(P)).channel == Channel(TYPED)
    counts = [[9, 1, 0], [2, 3, 5], [0, 7, 0]]
    assert (
        Channel.from_weights(form(counts)) == MarkovChain.from_weights(form(counts)).channel == Channel(TYPED)
    )
    refuses(ValueError, "transposed", MarkovChain, form(np.transpose(P).tolist()))
    refuses(ValueError, "row at 1", MarkovChain, form([P[0], [0.2, 0.3, 0.4], P[2]]))
    refuses(ValueError, "row at 1", Channel, form([P[0], [0.7, -0.2, 0.5], P[2]]))
    refuses(ValueError, "row at 2", Channel.from_weights, form([*counts[:2], [0, 0, 0]]))


def test_labels():
    named = MarkovChain(P, states="cba")
    assert named("c") == Dist("9/10|c> + 1/10|b>")
    assert named == MarkovChain(named.to_pandas()) == MarkovChain(named.to_numpy(), named.states)
    assert named.to_numpy("cba").tolist() == P
    assert named.to_pandas().loc["c", "b"] == F(1, 10)
    assert Channel(P[:2], iter("xy"))("y") == Dist(TYPED[1])
    pairs = MarkovChain({(0, 1): dirac((1, 0)), (1, 0): uniform([(0, 1), (1, 0)])})
    assert MarkovChain(pairs.to_pandas()) == pairs
    assert MarkovChain(pd.DataFrame([[1, 0], [0.5, 0.5]], list("ab"), list("ab")), ["a"]).states == ("a",)


def test_a_channel_out():
    channel = Channel([[0.25, 0, 0.75]])
    assert (channel.to_numpy().tolist(), channel.to_numpy(outputs=range(3)).tolist()) == (
        [[0.25, 0.75]],
        [[0.25, 0, 0.75]],
    )
    assert binomial(1).to_numpy([F(1, 4)]).tolist() == [[0.75, 0.25]]
    refuses(ValueError, "no finite domain", identity.to_numpy)
    x = symbols("x")
    chain = MarkovChain(sympy.Matrix([[1 - x, x], [1, 0]]))
    assert (chain(0), chain.to_pandas().loc[0, 1]) == (bernoulli(x), x)
    refuses(TypeError, "subs", chain.to_numpy)


def test_measured_floats_and_adjacency():
    rows = np.random.default_rng(0).dirichlet(np.ones(6), 6)
    assert MarkovChain(rows).stationary().to_numpy() == pytest.approx(
        np.linalg.matrix_power(rows, 200)[0], abs=1e-14
    )
    assert MarkovChain.from_weights(~np.eye(3, dtype=bool))(0) == uniform([1, 2])
    repeated = scipy.sparse.coo_array(([1, 1, 1, 5], ([0, 0, 0, 1], [0, 1, 1, 0])))
    assert MarkovChain.from_weights(repeated)(0) == bernoulli("2/3")
    huge = pd.DataFrame({0: [2**60 + 1], 1: [1.0]})
    assert Channel.from_weights(huge)(0)[1] == F(1, 2**60 + 2)


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.array,
        pd.Series,
        sympy.Matrix,
        lambda v: np.array([v]),
        lambda v: scipy.sparse.csr_array([v]),
        scipy.sparse.coo_array,
    ],
)
def test_a_start_as_a_vector(form):
    assert MarkovChain(P).after(1, form([0.5, 0, 0.5])) == Dist("9/20|0> + 11/20|1>")


def test_refusals():
    refuses(ValueError, "square", MarkovChain, P[:2])
    refuses(ValueError, "row 1 has 1", Channel, [[1, 0], [1]])
    refuses(TypeError, "row 0", Channel, [0.5, 0.5])
    refuses(ValueError, "two axes", Channel, np.ones(3))
    refuses(ValueError, "at least one row", MarkovChain, [])
    refuses(ValueError, "2 names", MarkovChain, P, "ab")
    refuses(ValueError, "differ", MarkovChain, P, "aab")
    refuses(ValueError, "differ", Channel, pd.DataFrame(P, columns=list("aab")))
    refuses(ValueError, "has no row", MarkovChain, pd.DataFrame(P, columns=list("012")))
    refuses(ValueError, "row at 0", Channel, np.array([[np.nan, 1]]))
    refuses(TypeError, "row at 0", Channel, np.ma.array([[0.5, 1]], mask=[[True, False]]))
    refuses(TypeError, "row at 0", Channel, [[None, 1]])
    refuses(ValueError, "row at 'leaky'", MarkovChain, {"good": {"good": 1}, "leaky": {"good": "2/3"}})
    refuses(ValueError, "each of 3 states", MarkovChain(P).limit, [0.5, 0.5])
    refuses(TypeError, "by label", MarkovChain(P, "cba").limit, [1, 0, 0])
    refuses(TypeError, "mapping of rows", Channel.from_weights, dirac)
