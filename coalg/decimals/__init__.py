"""`approximate(digits=)`: a law's answers as decimals, each with a proven bound on its error.

Importing this package gives every kind of law its route.
"""

from coalg.decimals.approximation import Approximation
from coalg.decimals.choice import route_of
from coalg.kets.distribution import approximation_of

approximation_of.register(object, lambda law, digits: Approximation(route_of(law), digits))

__all__ = ["Approximation"]
