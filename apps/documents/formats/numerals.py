"""The numbers of a list's items, as they are shown."""

_ROMAN = {
    **{1000: "m", 900: "cm", 500: "d", 400: "cd"},
    **{100: "c", 90: "xc", 50: "l", 40: "xl"},
    **{10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"},
}
_LARGEST_SPELLED = 3999


def numeral(number: int, style: str) -> str:
    """`style` is how the first item is numbered: 1, 01, a, A, i or I."""
    if style in ("1", "01") or not 0 < number <= _LARGEST_SPELLED:
        return str(number).zfill(len(style))
    spelled = _letters(number) if style in "aA" else _roman(number)
    return spelled.upper() if style.isupper() else spelled


def _letters(number: int) -> str:
    """After z come aa and bb, as in Office."""
    rounds, letter = divmod(number - 1, 26)
    return chr(ord("a") + letter) * (rounds + 1)


def _roman(number: int) -> str:
    spelled = ""
    for value, letters in _ROMAN.items():
        times, number = divmod(number, value)
        spelled += letters * times
    return spelled
