"""The import settings as labelled menus."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QFrame, QWidget

from playground.data.sources.imported import File, Imported
from playground.data.tables.table import Table
from playground.gui.controls import Choice, Label, Option, column, set_tooltip

READING = ("sheet", "header", "separator", "decimal", "encoding")
_AUTO = {None: "Automatic"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1252": "Western",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "gbk": "Chinese (GBK)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_SETTINGS: dict[str, tuple[str, dict[Any, str]]] = {
    "target": ("Target", {}),
    "task": ("Task", {"classification": "Classification", "regression": "Regression"}),
    "missing": ("Missing values", {"drop": "Leave the row out", "fill": "Fill the gap"}),
    "image": ("Image size", {}),
    "sheet": ("Sheet", {}),
    "header": ("Header row", {**_AUTO, True: "Yes", False: "No"}),
    "separator": (
        "Separator",
        {**_AUTO, ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"},
    ),
    "decimal": ("Decimal mark", {**_AUTO, ".": "Point: 1.5", ",": "Comma: 1,5"}),
    "encoding": ("Encoding", {**_AUTO, **ENCODINGS}),
}


class CaptionedControl(QFrame):
    """A control under its caption."""

    def __init__(self, caption: str, control: QWidget) -> None:
        super().__init__()
        self.caption, self._control = Label(caption, "caption", "muted"), control
        layout = column(self, 3)
        layout.addWidget(self.caption)
        layout.addWidget(control)

    def mark(self, reason: str) -> None:
        """As wanting attention, if there is a reason."""
        self.caption.set_tone("warning" if reason else "muted")
        set_tooltip(self._control, reason)


class SettingMenus:
    """A menu and its field for each of a source's settings, by key."""

    def __init__(self, *keys: str) -> None:
        self.choices = {key: Choice(_SETTINGS[key][0], options(_SETTINGS[key][1])) for key in keys}
        self.fields = {
            key: CaptionedControl(_SETTINGS[key][0], choice) for key, choice in self.choices.items()
        }

    def show(self, key: str, value: Any, found: Any = None) -> None:
        """`found` is what was worked out, where the setting is left as None."""
        labels, shown = _SETTINGS[key][1], found if value is None else value
        self.choices[key].set_value(value)
        self.choices[key].show_instead("Auto" if shown is None else labels.get(shown, str(shown)))

    def show_reading(self, source: Imported, table: Table | None) -> None:
        """The settings of how a table is read, as far as they apply to it."""
        choices, is_file = self.choices, isinstance(source, File)
        if table:
            choices["sheet"].set_options(Option(name, name) for name in table.sheets)
            choices["sheet"].set_value(table.sheet)
        self.show("header", source.header, table and table.has_header)
        self.show("separator", source.separator, table and table.separator)
        self.show("decimal", source.decimal)
        self.show("encoding", getattr(source, "encoding", None), table and table.encoding)
        # Files of arrays and records say for themselves what the settings for text would.
        workbook, typed = bool(choices["sheet"].options), table is not None and table.separator is None
        for key, applies in {
            "sheet": workbook,
            "header": workbook or not typed,
            "separator": not (workbook or typed),
            "decimal": workbook or not typed,
            "encoding": is_file and not workbook and (table is None or table.encoding is not None),
        }.items():
            self.fields[key].setVisible(applies)

    def offer_encodings(self, samples: Mapping[str, str | None]) -> None:
        """Each with a few of the file's words as it would read them. One that cannot is disabled."""
        choice = self.choices["encoding"]
        value = choice.value()
        labels = {
            key: f"{name}:  {samples[key]}" if samples.get(key) else name for key, name in ENCODINGS.items()
        }
        choice.set_options(options({**_AUTO, **labels}))
        choice.set_value(value)
        for key, sample in samples.items():
            choice.set_objection(key, "The file is not text in this encoding." if sample is None else None)

    def mark(self, reasons: Mapping[str, str]) -> list[str]:
        """The captions of the fields that were marked."""
        for key, field in self.fields.items():
            field.mark(reasons.get(key, ""))
        return [field.caption.text() for key, field in self.fields.items() if key in reasons]


def options(labels: Mapping[Any, str]) -> list[Option]:
    return [Option(value, label) for value, label in labels.items()]
