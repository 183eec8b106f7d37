"""Comparing quantities in different units, with pint. Runs in a child process."""

from fractions import Fraction
from typing import Any

import pint

from stumper.judging.numbers import Number, as_measurement, compare_numbers
from stumper.judging.quantities import Unit, read_quantity

_REGISTRY: Any = pint.UnitRegistry(non_int_type=Fraction)

# pint knows far more, but a ton, a gallon or a kilobyte has several sizes, decibels do not scale,
# and many a stray word or variable is the symbol of some rare unit.
_SOUND = """
    meter gram second ampere kelvin mole candela hertz newton pascal joule watt coulomb volt farad
    ohm siemens weber tesla henry liter molar electron_volt calorie watt_hour erg dyne bar torr
    standard_atmosphere millimeter_Hg pound_force_per_square_inch angstrom micron inch foot yard
    mile mile_per_hour kilometer_per_hour astronomical_unit light_year parsec hectare pound dalton
    minute hour day week year degree radian degree_Celsius degree_Fahrenheit
"""
_SOUND_UNITS = frozenset(_SOUND.split())
_AMBIGUOUS = frozenset({"a", "am", "as", "at", "Cal", "nmi"})
_TEMPERATURES = {(("°C", 1),): "degC", (("°F", 1),): "degF"}


def compare(key: str, answer: str, tolerance: Fraction | None) -> bool | None:
    ours, theirs = read_quantity(key), read_quantity(answer)
    if not ours or not theirs or ours.currency or theirs.currency:
        return None
    our_unit, their_unit = _in_root_units(ours.unit), _in_root_units(theirs.unit)
    # Root units keep radians, so hertz never meet radians per second. Different dimensions are
    # not wrong in themselves: physicists give masses in MeV and energies in 1/cm.
    if our_unit is None or their_unit is None or our_unit.units != their_unit.units:
        return None

    # The answer is brought into the key's unit, since the tolerance is a share of the key.
    scale = Fraction(their_unit.magnitude) / Fraction(our_unit.magnitude)
    offset = (_zero(theirs.unit) - _zero(ours.unit)) / Fraction(our_unit.magnitude)
    value, step, _ = as_measurement(theirs.number)
    expected = as_measurement(ours.number)
    as_level, as_difference = (
        compare_numbers(expected, Number(value * scale + shift, step * scale, True), tolerance)
        for shift in (offset, 0)
    )
    # 40 °C and 40 K are the same rise in temperature.
    return None if as_level is False and as_difference is not False else as_level


def _in_root_units(unit: Unit) -> Any:
    product = _REGISTRY.Quantity(Fraction(1))
    for name, power in unit:
        readings = _REGISTRY.parse_unit_name("degree" if name == "°" else name)
        if name in _AMBIGUOUS or not readings or readings[0][1] not in _SOUND_UNITS:
            return None
        prefix, base, _ = readings[0]
        interval = "delta_" if base.startswith("degree_") else ""
        product *= _REGISTRY.Quantity(Fraction(1), interval + prefix + base) ** power
    return product.to_root_units()


def _zero(unit: Unit) -> Fraction:
    """Where the unit's scale starts, in kelvin."""
    if unit not in _TEMPERATURES:
        return Fraction(0)
    return Fraction(_REGISTRY.Quantity(Fraction(0), _TEMPERATURES[unit]).to("K").magnitude)
