"""What one cell of text can hold: a gap, a number, a date or a word."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

FEW = 10  # distinct values

# No set of real categories is spelled like a spreadsheet's errors, but "None" and "Na" can be classes.
GAPS = {"", "?", "na", "n/a", "nan", "null", "<na>", "#n/a", "#name?"}
GAPS |= {f"#{error}!" for error in ("div/0", "value", "ref", "num", "null", "spill", "calc", "error")}

CURRENCY = re.compile(r"[A-Z]?[A-Z]?[$€£¥₹]|(?:USD|EUR|GBP|CHF)(?= )")
_NUMBER = re.compile(
    rf"""(?P<sign>[-+−–]?) (?: (?P<currency>{CURRENCY.pattern}) \s* (?P<late_sign>[-−])? | \s? )
    (?P<digits>
        \d+ (?:[.,]\d+|\.)? | [.,]\d+
      | [1-9]\d?\d? (?:[\s'’]\d\d\d)+ (?:[.,]\d+)?
      | (?:[1-9]\d?\d? (?:,\d\d\d)+ | [1-9]\d? (?:,\d\d)+ ,\d\d\d) (?:\.\d+)?
      | [1-9]\d?\d? (?:\.\d\d\d)+ (?:,\d+)?
    )
    (?P<exponent>[eE][-+−]?\d+)? \s? (?P<unit>[%$€£¥₹]|°[CF]?|[^\W\d_]+(?:/[^\W\d_]+)?)?""",
    re.VERBOSE,
)
_NO_MONEY = re.compile(r"[$€£¥₹]\s*-|-\s*[$€£¥₹]")  # 0 in a spreadsheet's accounting format
TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DURATION = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d)(?:[.,](\d+))?")
CLOCK = "minutes:seconds"  # the unit of a duration

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_ZONE = r"(?:\ ?(?:z|utc|[a-z]{2,3}t))?(?:\ ?[-+]\d\d?(?::?\d\d)?)?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]m)?"
_DATE = re.compile(
    rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (?: \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\ ?\d\d?[-/.]\ ?\d\d(?:\d\d)?
      | (?:19|20)\d\d[-/][01]\d | [01]?\d/(?:19|20)\d\d | (?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d
      | {_DAY}[-/\ ]?(?:of\ )?{_MONTH}(?:,?[-/\ ]?\d{{2,4}})? | \d{{4}}[-/\ ]{_MONTH}(?:[-/\ ]\d\d?)?
      | {_MONTH}[-/\ ](?:{_DAY},?[-/\ ])?\d{{1,4}} | \d{{4}}年\d\d?月(?:\d\d?日)?
      | {_DAY}\ (?:de\ )?[^\W\d]{{3,}}\.?\ (?:de\ )?(?:19|20)\d\d
    ) (?:(?:t|,?\ ){_TIME}{_ZONE})? | {_TIME}""",
    re.VERBOSE | re.IGNORECASE,
)


class Number(NamedTuple):
    sign: str
    digits: str
    exponent: str
    unit: str

    @property
    def mark(self) -> str:
        """The decimal mark that the digits imply: "." or ",", "" for none, or "?" for 1,200 and 1.200."""
        if TWO_WAYS.fullmatch(self.digits) and not self.exponent:
            return "?"
        marks = [character for character in self.digits if character in ".,"]
        if len(marks) > 1 and marks[0] == marks[-1]:
            return "," if marks[0] == "." else "."
        return marks[-1] if marks else ""

    def value(self, decimal: str) -> float:
        """The number, taking `decimal` as the decimal mark if the digits leave it open."""
        mark = self.mark.replace("?", decimal)
        digits = re.sub(rf"[^\d{mark}]", "", self.digits).replace(",", ".")
        return float(self.sign + digits + self.exponent)


@lru_cache(2**14)  # several steps look at the first rows
def parse_number(cell: str) -> Number | None:
    if ":" in cell and (parts := _DURATION.fullmatch(cell)):
        seconds = sum(int(part or 0) * size for part, size in zip(parts.groups(), [86_400, 3600, 60, 1]))
        return Number("", f"{seconds}{parts[5] or ''}", f"e-{len(parts[5] or '')}", CLOCK)
    if "-" in cell and _NO_MONEY.fullmatch(cell):
        cell = " ".join(cell.replace("-", "0").split())
    elif cell.endswith("-") or cell.endswith(")") and re.match(r"[$€£¥₹]?\s*\(", cell):
        cell = "-" + " ".join(cell[:-1].replace("(", "").split())  # accountants write -5 as (5) or 5-
    match = _NUMBER.fullmatch(cell.replace("．", "."))
    if match is None:
        return None
    negative = match["sign"] not in ("", "+") or match["late_sign"]
    exponent = (match["exponent"] or "").replace("−", "-")
    unit = (match["currency"] or "") + (match["unit"] or "")
    return Number("-" if negative else "", match["digits"], exponent, unit)


def is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    return cell.casefold() in GAPS and cell != "Na"


def is_word(cell: str) -> bool:
    return not (is_gap(cell) or is_number(cell) or is_date(cell))


def tidy(cell: str) -> str:
    """Even out what the eye cannot see: kinds of space, and the two ways to store an accent."""
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())


def fold(cell: str) -> str:
    """A cell without its letter case, stray spaces or final full stop."""
    return unicodedata.normalize("NFKC", tidy(cell)).casefold().removesuffix(".")
