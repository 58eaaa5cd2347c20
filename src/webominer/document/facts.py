"""Presentation facts: what a node's formatting and surroundings mean. They are bits, inherited by descendants."""

STRUCK = 1 << 0
RAISED = 1 << 1  # superscript
HEADING = 1 << 2
STRONG = 1 << 3
SMALL = 1 << 4
CONTROL = 1 << 5  # the label of a button or a choice
PREFORMATTED = 1 << 6
FORM = 1 << 7
NAV = 1 << 8
ASIDE = 1 << 9
HEADER = 1 << 10
FOOTER = 1 << 11
MAIN = 1 << 12
DIALOG = 1 << 13
NOSCRIPT = 1 << 14

OF_TAG = {
    **dict.fromkeys(("del", "s", "strike"), STRUCK),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), HEADING),
    **dict.fromkeys(("b", "strong"), STRONG),
    **dict.fromkeys(("button", "select", "textarea"), CONTROL),
    "sup": RAISED,
    "small": SMALL,
    "pre": PREFORMATTED,
    "form": FORM,
    "nav": NAV,
    "aside": ASIDE,
    "header": HEADER,
    "footer": FOOTER,
    "main": MAIN,
    "dialog": DIALOG,
    "noscript": NOSCRIPT,
}

OF_ROLE = {
    "heading": HEADING,
    "deletion": STRUCK,
    "navigation": NAV,
    "menu": NAV,
    "menubar": NAV,
    "complementary": ASIDE,
    "banner": HEADER,
    "contentinfo": FOOTER,
    "main": MAIN,
    "dialog": DIALOG,
    "alertdialog": DIALOG,
}
