"""Phone, card and bank account numbers, told from other numbers by how they are grouped."""

import re

FEWEST_DIGITS = 7
_SHORTEST_PHONE = 9  # with its area code
_CARD_STARTS = range(22, 70)
_LOOK_BACK = 20  # characters in which a word may say what a number is

_DASH = r"[\-‐‑–−－]"
_GAP = rf"(?:[ ]?{_DASH}[ ]?|[ .])"
# Enough digits close together, but not the long run of one of Discord's ids.
_HINT = re.compile(
    rf"\d(?<!\d\d)(?!\d{{16}})(?:[ .()/]{{0,2}}{_DASH}?[ ]?\d){{{FEWEST_DIGITS - 1}}}"
).search
_START = r"(?<![a-zA-Z\d\#$€£¥₹]) (?<!\d[.,:/\-]) (?<![a-zA-Z\d][_\-/]) (?<!<t:)"
_END = r"(?:x\d{1,5})? (?! [a-zA-Z\d%€] | [.:_\-]\d | \.[a-z]{3}\b )"
_DATE_OR_ADDRESS = r"""
      (?: \d\d?[./\-]\d\d?[./\-](?:19|20)?\d\d | (?:19|20)\d\d[./\-]\d\d?[./\-]\d\d? ) (?![./\-]\d)
    | \d{1,3}(?:\.\d{1,3}){3} (?!\.?\d)
"""
_ACCOUNT = r"[A-Z]{2}\d\d [ ]?[A-Z\d]{4} (?:[ ]?\d{4}){2,6} (?:[ ]?\d{1,3})?"
_CARD = rf"\d{{4}}(?:{_GAP}\d{{4}}){{3}} | \d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}} | \d{{13,16}}"
_PHONE = rf"""
      (?:\(?\+[ ]?|00)[1-9]\d{{0,14}}\)? (?:{_GAP}?\(\d{{1,4}}\)\d{{0,8}})?
        (?:{_GAP}\d{{1,10}}){{0,6}}                                         # a country first
    | (?:\d[ \-]?)? \(\d{{2,5}}\){_GAP}?\d{{3,8}} (?:{_GAP}\d{{2,4}}){{0,2}}  # (area) first
    | 0[1-9]\d{{0,3}} (?:(?:{_GAP}|/)\d{{2,8}}){{1,4}}                      # a trunk zero first
    | (?:\d{_DASH})? \d{{2,4}} (?:{_DASH}\d{{2,5}}){{2,3}}                  # dashes throughout
    | (?:1{_GAP})? [2-9]\d\d{_GAP}\d{{3}}{_GAP}?\d{{4}}                     # North America
    | 1[3-9]\d[ ]\d{{4}}[ ]\d{{4}}                                          # China
    | [6-9]\d{{4}}{_GAP}\d{{5}}                                             # India
    | (?!1\d{{9}}(?!\d)|20[0-3]\d[01]\d[0-3]) \d{{10,12}}                   # bare, and no time
"""
_BY_SHAPE = re.compile(
    rf"""(?x) (?=[\d+(A-Z]) {_START}
    (?: {_DATE_OR_ADDRESS} | (?P<account>{_ACCOUNT}) | (?P<card>{_CARD}) | (?P<phone>{_PHONE}) )
    {_END}"""
).finditer
_BY_NAME = re.compile(
    rf"""(?xi) \b
    (?: (?:tele)?phone | tel | cell | mobile | fax | whatsapp | (?:my|his|her|their|our)[ ]number
      | (?:call|text|ring|reach)[ ](?:me|him|her|us|them) | call | dial | card )
    (?:[ :.'’]{{1,3}}(?:number|no|is|s|at|on)){{0,3}} [ :.]{{1,3}}
    (?!{_DATE_OR_ADDRESS}) (?P<number> \d{{2,19}} (?:{_GAP}\d{{2,8}}){{0,4}} ) {_END}"""
).finditer
_CALLED_AN_AMOUNT = re.compile(
    r"(?i)\b(?:(?:high)?scored?|size|total|seed)(?: is| was| of|:)? $"
).search
_UNIT = re.compile(
    r"(?i) (?:points|pts|xp|coins|gold|dollars|euros|views|bytes|blocks|sectors|[kmg]b)\b"
).match
_DECIMAL = re.compile(r"\+?[1-9]\d*\.\d+(?: |$)").match
_DIGIT_GROUPS = re.compile(r"\d+").findall


def find_numbers(text: str) -> list[tuple[int, int]]:
    if not _HINT(text):
        return []
    named = [
        found.span("number")
        for found in _BY_NAME(text)
        if sum(map(str.isdecimal, found["number"])) >= FEWEST_DIGITS
    ]
    return named + [found.span() for found in _BY_SHAPE(text) if _is_private(found)]


def _is_private(found: re.Match[str]) -> bool:
    groups = _DIGIT_GROUPS(found[0])
    if found["card"]:
        return _is_card(groups)
    if not found["phone"]:
        return bool(found["account"])
    text, (start, end) = found.string, found.span()
    return not (
        sum(map(len, groups)) < _SHORTEST_PHONE
        or all(map(_is_round, groups))
        or _DECIMAL(found[0])
        or _CALLED_AN_AMOUNT(text, max(0, start - _LOOK_BACK), start)
        or _UNIT(text, end)
    )


def _is_card(groups: list[str]) -> bool:
    digits = [int(digit) for group in groups for digit in group]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[-2::-2]]
    checks_out = (sum(digits[-1::-2]) + sum(doubled)) % 10 == 0  # Luhn's test
    # A card with a slip in it is as private. Years and sizes in a row rise or fall.
    in_order = groups in (sorted(groups), sorted(groups, reverse=True))
    return (int(groups[0][:2]) in _CARD_STARTS and checks_out) or not in_order


def _is_round(group: str) -> bool:
    """Whether it is a number that people or computers pick, such as 800, 9999 or 2147483647."""
    number = int(group)
    near_power_of_two = number.bit_count() == 1 or (number + 1).bit_count() == 1
    zeros = "0" * (len(group) // 2)
    return near_power_of_two or len(set(group)) == 1 or group.endswith(zeros)
