"""A quotient of polynomials as factored text, such as (1 - alpha)*(alpha + theta)/(theta + 1)."""

from fractions import Fraction

from coalg.exact.numerals import to_digits
from coalg.exact.polynomial import Poly, Ring

_Factors = list[tuple[Poly, int]]


def _raised(text: str, n: int) -> str:
    return text if n == 1 else f"({text})**{n}" if "**" in text else f"{text}**{n}"


def _sum(x: Poly) -> str:
    text = ""
    for c, powers in sorted(x.terms(), key=lambda term: term[0] < 0):
        parts = [_raised(v.name, e) for v, e in powers]
        if abs(c) != 1 or not parts:
            parts.insert(0, to_digits(abs(c)))
        text += (" - " if c < 0 else " + ") + "*".join(parts)
    return text[3:] if text[1] == "+" else "-" + text[3:]


def _product(content: int, factors: _Factors) -> list[str]:
    parts = [] if content == 1 and factors else [to_digits(content)]
    texts = sorted((len(f) > 1, _sum(f), n) for f, n in factors)
    return parts + [f"({text})" + f"**{n}" * (n > 1) if long else _raised(text, n) for long, text, n in texts]


def factored(top: Ring, bottom: Ring) -> tuple[Fraction, _Factors, _Factors]:
    """A quotient's constant, and its factors above and below the line."""
    (above, ups), (below, downs) = ((x, []) if isinstance(x, int) else x.factors() for x in (top, bottom))
    negative = (above < 0) != (below < 0)
    mixed = [(side, i) for side in (ups, downs) for i, (f, _) in enumerate(side) if min(f.raw.coeffs()) < 0]

    def flip(side: _Factors, i: int) -> None:
        nonlocal negative
        factor, times = side[i]
        side[i] = (-factor, times)
        negative ^= times % 2 == 1

    # A probability reads best as 1 - r, and with no minus sign in front.
    for side, i in mixed:
        if any(c < 0 and not powers for c, powers in side[i][0].terms()):
            flip(side, i)
    for side, i in reversed(mixed):
        if negative and side[i][1] % 2:
            flip(side, i)
    return abs(Fraction(above, below)) * (-1 if negative else 1), ups, downs


def write(top: Ring, bottom: Ring) -> str:
    content, ups, downs = factored(top, bottom)
    if abs(content) == 1 and not downs and len(ups) == 1 and ups[0][1] == 1:
        return _sum(-ups[0][0] if content < 0 else ups[0][0])
    text = "-" * (content < 0) + "*".join(_product(abs(content.numerator), ups))
    under = _product(content.denominator, downs)
    if under == ["1"]:
        return text
    return f"{text}/{under[0]}" if len(under) == 1 else f"{text}/({'*'.join(under)})"
