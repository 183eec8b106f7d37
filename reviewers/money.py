"""Amounts are whole numbers of a currency's minor unit."""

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
