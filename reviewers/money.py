"""Amounts are whole numbers of a currency's minor unit."""

from collections.abc import Mapping
from decimal import Decimal

from stumper.errors import InputError

DECIMALS = {
    **dict.fromkeys(("USD", "EUR", "GBP", "CHF", "CAD", "AUD", "CNY", "INR", "SGD"), 2),
    **dict.fromkeys(("JPY", "KRW"), 0),
}


def to_minor(amount: Decimal, currency: str) -> int:
    minor = amount.scaleb(DECIMALS[currency])
    if minor != minor.to_integral_value():
        raise InputError(f"{amount} is finer than the smallest unit of {currency}.")
    return int(minor)


def to_major(minor: int, currency: str) -> Decimal:
    return Decimal(minor).scaleb(-DECIMALS[currency])


def format_money(minor: int, currency: str) -> str:
    return f"{to_major(minor, currency):,} {currency}"


def split(amount: int, shares: Mapping[int, int]) -> dict[int, int]:
    """Divide by shares in per cent that add up to 100, losing nothing.

    Each part is rounded down. The units left over go, one each, to those who lost most by that
    and, between equals, to whoever comes first in `shares`.
    """
    if sum(shares.values()) != 100 or min(shares.values()) < 0:
        raise ValueError(f"These shares do not make a whole: {list(shares.values())}.")
    parts = {key: amount * share // 100 for key, share in shares.items()}
    by_loss = sorted(shares, key=lambda key: -(amount * shares[key] % 100))
    for key in by_loss[: amount - sum(parts.values())]:
        parts[key] += 1
    return parts
