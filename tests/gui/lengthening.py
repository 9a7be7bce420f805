"""Makes every label longer, as a translation might."""

import re
from contextlib import contextmanager

import pytest
from PySide6.QtGui import QStandardItem
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QLabel, QPushButton

from playground.gui.measuring import Face

FILLER = "ñ"


def lengthened(text, share=0.4):
    """Each word grows by a share of its length. Numbers, symbols and text that has grown stay as they are."""
    if FILLER in text:
        return text
    return re.sub(r"[A-Za-z]{2,}", lambda word: word[0] + FILLER * round(share * len(word[0])), text)


@contextmanager
def longer_labels(share=0.4):
    """Lengthens the text on canvases, labels, buttons and lists. Open the window inside the block."""

    def lengthening(method):
        def call(self, *arguments, **named):
            if arguments and isinstance(arguments[0], str):
                arguments = (lengthened(arguments[0], share), *arguments[1:])
            return method(self, *arguments, **named)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for kind, name in (
            (Face, "block"),
            (QLabel, "setText"),
            (QAbstractButton, "setText"),
            *((kind, "__init__") for kind in (QPushButton, QCheckBox, QStandardItem)),
        ):
            patch.setattr(kind, name, lengthening(getattr(kind, name)))
        yield
