"""Chinese numerals: patterns for them in verbose mode, and their values."""

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_DIGIT = "一二两三四五六七八九"
_NUMERAL = f"[{_DIGIT}十][零{_DIGIT}十百千万亿]*"

# The numerals in 初二, 周一, 统一, 三维 and 五金 are no numbers.
NUMBER = rf"""
    (?! (?<= [初高] ) [一二三] (?! [十百千万] ) ) (?<! [周期统唯之] )
    (?P<chinese> {_NUMERAL} ) (?! [维手方甲金] )
"""
TENTHS = rf"(?P<tenths> [{_DIGIT}] ) 成 (?P<hundredths> [{_DIGIT}] )"


def fraction(digits: str) -> str:
    """Its numerator may be in digits, as in 百分之30."""
    return rf"(?P<whole> 百 | {_NUMERAL} ) 分之 (?P<part> {_NUMERAL} | 百 | {digits} )"


def value_of(numeral: str) -> float:
    total = group = digit = 0
    place = 10
    for character in numeral:
        if character in _DIGITS:
            digit = _DIGITS[character]
            place = place if digit else 10
        elif (place := _PLACES[character]) < 10**4:
            group, digit = group + (digit or 1) * place, 0
        else:
            total, group, digit = total + (group + digit) * place, 0, 0
    # A last digit takes the place below the one before it: 三千五 is 3,500.
    return total + group + digit * place / 10
