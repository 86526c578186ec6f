"""Characters of the fonts that draw something other than the letter that is stored, such as µ for m."""

from apps.documents.formats.inline import TICKED, UNTICKED, LeftOut

UNREADABLE = "[symbol]"

_TICK, _CROSS, _BULLET = "\N{CHECK MARK}", "\N{BALLOT X}", "\N{BULLET}"
_CROSSED_BOX, _TICKED_BOX = TICKED, "\N{BALLOT BOX WITH CHECK}"
_PICTURE_FONTS = {
    "wingdings": {
        **dict.fromkeys([0x6F, 0x70, 0x71, 0x72, 0xA8], UNTICKED),
        **dict.fromkeys([0x78, 0xFD], _CROSSED_BOX),
        **dict.fromkeys([0x6C, 0x6E, 0x9F, 0xA7], _BULLET),
        **dict.fromkeys([0xD8, 0xE0, 0xE8, 0xF0], "\N{RIGHTWARDS ARROW}"),
        **dict.fromkeys([0xDF, 0xE7, 0xEF], "\N{LEFTWARDS ARROW}"),
        **dict.fromkeys([0xE1, 0xE9, 0xF1], "\N{UPWARDS ARROW}"),
        **dict.fromkeys([0xE2, 0xEA, 0xF2], "\N{DOWNWARDS ARROW}"),
        0x4A: "\N{WHITE SMILING FACE}",
        0x4C: "\N{WHITE FROWNING FACE}",
        0xFB: _CROSS,
        0xFC: _TICK,
        0xFE: TICKED,
    },
    "wingdings 2": {
        0x4F: _CROSS,
        0x50: _TICK,
        0x52: TICKED,
        0x53: TICKED,
        0x54: TICKED,
        0x2A: UNTICKED,
        0xA3: UNTICKED,
    },
    "wingdings 3": {},
    "webdings": {0x61: _TICK, 0x63: UNTICKED, 0x72: _CROSS},
    "marlett": {0x61: _TICK, 0x62: _TICK, 0x72: _CROSS},
    "zapf dingbats": {},
    "mt extra": {},
}
#: Office stores such a font's characters either as they are, or moved here.
_PRIVATE_USE = 0xF000


def is_symbol_font(font: str | None) -> bool:
    return font is not None and (font.lower() == "symbol" or font.lower() in _PICTURE_FONTS)


def as_drawn(text: str, font: str, left_out: LeftOut) -> str:
    return "".join(_character(character, font, left_out) for character in text)


def as_bullet(text: str, font: str | None) -> str:
    """A list's bullet is only decoration, unless it is a box or a tick."""
    drawn = as_drawn(text, font, LeftOut()) if font and is_symbol_font(font) else text
    return drawn if drawn in (TICKED, UNTICKED, _TICKED_BOX, _TICK, _CROSS) else "-"


def _character(character: str, font: str, left_out: LeftOut) -> str:
    code = ord(character) - _PRIVATE_USE if 0 <= ord(character) - _PRIVATE_USE <= 0xFF else ord(character)
    if code > 0xFF or chr(code).isspace():  # The font has no such character, so an ordinary one is drawn.
        return chr(code)
    if font.lower() == "symbol":
        from pypdf._codecs import charset_encoding  # Slow to import, and seldom needed.

        return charset_encoding["/Symbol"][code].replace("\N{GREEK SMALL LETTER MU}", "\N{MICRO SIGN}")
    if not is_symbol_font(font) and code == ord(character):
        return character
    if drawn := _PICTURE_FONTS.get(font.lower(), {}).get(code):
        return drawn
    left_out.add(f"characters of the font {font}, for which {UNREADABLE} stands")
    return UNREADABLE
