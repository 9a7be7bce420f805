"""The import dialog: a table as it was read, a plot of the chosen columns, and what was left out."""

import math
import re
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QProgressBar, QScrollArea, QWidget

from playground.analysis.plane import Plane
from playground.data.sources.imported import File, Imported
from playground.gui.controls import Card, Choice, ElidingLabel, Label, Option, Pill, column, row, set_tooltip
from playground.gui.controls.file_dialogs import TABLES, ask_to_open
from playground.gui.importing.columns import Checklist, Preview
from playground.gui.importing.reading import PREVIEW_ROWS, Reading, read
from playground.gui.plots.legend import Legend
from playground.gui.plots.plane import PlanePlot
from playground.gui.progress import PATIENCE, ProgressJob
from playground.gui.session.document import Document
from playground.gui.theme import theme

_AUTO = {None: "Automatic"}
_ENCODINGS = {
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
    "cp874": "Thai",
    "gbk": "Chinese (GBK)",
    "big5": "Chinese (Big5)",
    "shift_jis": "Japanese",
    "cp949": "Korean",
}
_SETTINGS: dict[str, tuple[str, dict[Any, str]]] = {
    "target": ("Target", {}),
    "task": ("Task", {"classification": "Classification", "regression": "Regression"}),
    "image": ("Image size", {}),
    "sheet": ("Sheet", {}),
    "header": ("Header row", {**_AUTO, True: "Yes", False: "No"}),
    "separator": (
        "Separator",
        {**_AUTO, ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"},
    ),
    "decimal": ("Decimal mark", {**_AUTO, ".": "Point: 1.5", ",": "Comma: 1,5"}),
    "encoding": ("Encoding", {**_AUTO, **_ENCODINGS}),
}
_LAYOUT = ("sheet", "header", "separator", "encoding")
"""With another of these the columns are others, so the choice among them is made afresh."""
_UNCHOSEN = dict.fromkeys(("inputs", "target", "task", "image"))


class ImportDialog(QDialog):
    """The data are about to change, which starts a new run."""

    def __init__(self, parent: QWidget, document: Document, reader: ProgressJob, source: Imported) -> None:
        super().__init__(parent)
        self._document, self._reader, self._source = document, reader, source
        self._reading = Reading()
        self._title = Path(source.path).name if isinstance(source, File) else source.label
        self.choices = {key: Choice(label, _options(options)) for key, (label, options) in _SETTINGS.items()}
        self.captions = {key: Label(label, "caption", "muted") for key, (label, _) in _SETTINGS.items()}
        self._fields = {key: _field(self.captions[key], choice) for key, choice in self.choices.items()}
        self.inputs, self.more_targets = Checklist("Inputs"), Checklist("Further targets")
        self.all_inputs = Pill("All", "Every column of numbers, or back to the likeliest two")
        self.test_file = Pill("", "Judge the network on the rows of a second file, with the same columns")
        self.preview, self.plot, self.legend = Preview(), PlanePlot("The chosen columns"), Legend()
        self.summary, self.notes = Label(role="strong", wrap=True), Label(role="caption", wrap=True)
        self.bar, self.status = QProgressBar(), ElidingLabel("", "caption", "muted")
        self.cancel, self.confirm = Pill("Cancel"), Pill("Import", kind="primary")
        self._lay_out()

        for key, choice in self.choices.items():
            choice.chosen.connect(partial(self._choose, key))
        self.inputs.ticked.connect(self._choose_columns)
        self.more_targets.ticked.connect(self._choose_columns)
        self.all_inputs.clicked.connect(self._choose_all)
        self.test_file.clicked.connect(self._choose_test_file)
        self.cancel.clicked.connect(self.reject)
        self.confirm.clicked.connect(self.accept)
        self._ticker = QTimer(self, interval=PATIENCE)
        self._ticker.timeout.connect(self._show_progress)
        reader.done.connect(self._show)
        reader.failed.connect(self._fail)
        self.setWindowTitle(f"Import {self._title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(theme.px(1080), theme.px(640)).boundedTo(parent.size() * 0.94))
        self._show(self._reading)
        self._change({})

    def accept(self) -> None:
        changes = self._reading.changes
        if not (changes and self.confirm.isEnabled()):
            return
        if self._document.edit_all(changes, f"Data: {self._title}"):
            super().accept()

    def done(self, result: int) -> None:
        self._reader.cancel()
        self._reader.done.disconnect(self._show)
        self._reader.failed.disconnect(self._fail)
        super().done(result)

    def _lay_out(self) -> None:
        roles, self._table_card, self._plot_card = Card("Columns"), Card("Table"), Card("Plot")
        heading = row()
        heading.addWidget(Label("Inputs", "caption", "muted"), 1)
        heading.addWidget(self.all_inputs)
        self.all_inputs.setProperty("compact", True)
        roles.body.addLayout(heading)
        roles.body.addWidget(self.inputs, 3)
        self._further = _field(Label("Further targets", "caption", "muted"), self.more_targets)
        self.more_targets.setMaximumHeight(theme.px(84))
        for widget in (self._fields["image"], self._fields["target"], self._further, self._fields["task"]):
            roles.body.addWidget(widget)
        roles.setFixedWidth(theme.px(226))
        self._table_card.body.addWidget(self.preview, 1)
        reading = row(spacing=8)
        for key in ("sheet", "header", "separator", "decimal", "encoding"):
            reading.addWidget(self._fields[key], 1)
        self._table_card.body.addLayout(reading)
        self._plot_card.body.addWidget(self.plot, 1)
        self._plot_card.body.addWidget(self.legend)
        self._plot_card.body.addStretch()

        views, right, main = row(spacing=10), column(spacing=10), row(spacing=10)
        views.addWidget(self._table_card, 3)
        views.addWidget(self._plot_card, 2)
        right.addLayout(views, 1)
        right.addWidget(self._account())
        main.addWidget(roles)
        main.addLayout(right, 1)
        layout = column(self, 10, (10, 10, 10, 10))
        layout.addLayout(main, 1)
        layout.addLayout(self._foot())

    def _account(self) -> Card:
        card, content, scroller = Card("Rows"), QWidget(), QScrollArea()
        lines = column(content, 3)
        lines.addWidget(self.summary)
        lines.addWidget(self.notes)
        lines.addStretch()
        scroller.setWidget(content)
        scroller.setWidgetResizable(True)
        scroller.setAccessibleName("What was read, and what was left out")
        scroller.setFixedHeight(theme.px(88))
        card.title.hide()
        card.subtitle.hide()
        card.body.addWidget(scroller)
        return card

    def _foot(self) -> QLayout:
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(theme.px(180), theme.px(8))
        self.bar.setAccessibleName("Progress of reading")
        self.confirm.setDefault(True)
        foot = row(spacing=10, margins=(2, 0, 2, 0))
        foot.addWidget(self.test_file)
        foot.addWidget(self.status, 1)
        for widget in (self.bar, self.cancel, self.confirm):
            foot.addWidget(widget)
        return foot

    # What the user chooses.

    def _change(self, changes: dict[str, Any]) -> None:
        self._source = self._source.edit_all(changes)
        self.confirm.setEnabled(False)
        self._ticker.start()
        self._reader.begin(partial(read, self._source, self._document.problem))

    def _choose(self, key: str, value: Any) -> None:
        changes = {key: value}
        if key in _LAYOUT:
            changes |= _UNCHOSEN
        elif key == "target":
            inputs = [name for name in self.inputs.chosen() if name != value]
            changes |= {"task": None, "image": None, "inputs": inputs or None}
        elif key == "task":
            changes["target"] = self.choices["target"].value()
        elif key == "image":
            changes["inputs"] = None if value else self.inputs.chosen()[:2]
        self._change(changes)

    def _choose_columns(self) -> None:
        further = self.more_targets.chosen()
        inputs = [name for name in self.inputs.chosen() if name not in further]
        if inputs:
            self._change(
                {"inputs": inputs, "target": [self.choices["target"].value(), *further], "image": None}
            )
        else:
            self._reader.cancel()
            self._ticker.stop()
            self._show_outcome(Reading(fault="Tick at least one input."))

    def _choose_all(self) -> None:
        numeric, targets = (
            self._reading.numeric,
            [self.choices["target"].value(), *self.more_targets.chosen()],
        )
        inputs = [name for name in self.inputs.names() if name in numeric]
        everything = inputs if inputs != self.inputs.chosen() else None
        self._change({"inputs": everything or None, "target": targets, "image": None})

    def _choose_test_file(self) -> None:
        source = self._source
        assert isinstance(source, File)
        if source.test_path:
            self._change({"test_path": None})
        else:
            folder, kinds = Path(source.path).parent, f"Tables ({TABLES})"
            ask_to_open(self, "Test file", folder, kinds, lambda name: self._change({"test_path": name}))

    # What is shown.

    def _show_progress(self) -> None:
        self.bar.show()
        self.bar.setValue(round(100 * self._reader.share))
        self.summary.set_tone("muted")
        self.summary.setText(f"Reading {self._title}… {self._reader.share:.0%}")

    def _fail(self, message: str) -> None:
        self._show(Reading(fault=message))

    def _show(self, reading: Reading) -> None:
        self._ticker.stop()
        self._reading = reading
        self._show_columns(reading)
        self._show_settings(reading)
        self._show_outcome(reading)

    def _show_columns(self, reading: Reading) -> None:
        table, choice, choices = reading.table, reading.choice, self.choices
        names = table.names if table else ()
        inputs = choice.inputs if choice else self.inputs.chosen()
        targets = choice.targets if choice else (choices["target"].value(),)
        self.preview.show_reading(reading, inputs, targets)
        self.inputs.show_names([name for name in names if name not in targets], inputs)
        choices["target"].set_options(Option(name, name) for name in names)
        choices["target"].set_value(targets[0])
        choices["task"].set_value(choice.task if choice else self._source.task)
        others = [name for name in names if name in reading.numeric and name != targets[0]]
        self.more_targets.show_names(others, targets)
        self._further.setVisible(choices["task"].value() == "regression" and len(others) > 1)
        shapes = _image_shapes(len(names) - 1) | ({choice.image} if choice and choice.image else set())
        sizes = {shape: f"{shape[0]} × {shape[1]} pixels" for shape in sorted(shapes)}
        choices["image"].set_options(_options({None: "Not images", **sizes}))
        choices["image"].set_value(choice.image if choice else None)
        self._fields["image"].setVisible(bool(shapes))
        for widget in (self.all_inputs, choices["target"], choices["task"]):
            widget.setEnabled(table is not None)
        rows = len(table.lines) if table else 0
        part = f"the first {PREVIEW_ROWS} of " if rows > PREVIEW_ROWS else ""
        self._table_card.set_title(self._title)
        self._table_card.set_subtitle(f"{part}{rows:,} rows, {len(names):,} columns" if table else "")

    def _show_settings(self, reading: Reading) -> None:
        source, table, choices = self._source, reading.table, self.choices
        if table:
            choices["sheet"].set_options(Option(name, name) for name in table.sheets)
            choices["sheet"].set_value(table.sheet)
        workbook, is_file = bool(choices["sheet"].options), isinstance(source, File)
        for key in ("header", "separator", "decimal", "encoding"):
            value = getattr(source, key, None)
            choices[key].set_value(value)
            choices[key].show_instead(None if value in _SETTINGS[key][1] else str(value))
        self._fields["sheet"].setVisible(workbook)
        self._fields["separator"].setVisible(not workbook)
        self._fields["encoding"].setVisible(is_file and not workbook)
        test_path = getattr(source, "test_path", None)
        self.test_file.setVisible(is_file)
        self.test_file.setText("Remove the test file" if test_path else "Separate test file…")
        self.status.setText(f"Testing on {Path(test_path).name}" if test_path else "")

    def _show_outcome(self, reading: Reading) -> None:
        dataset = reading.dataset
        self.bar.hide()
        self.confirm.setEnabled(dataset is not None)
        self.summary.set_tone("warning" if reading.fault else "text")
        self.summary.setText(reading.fault)
        # A message that can be settled here says "set" and the setting's name.
        named = [key for key in _SETTINGS if re.search(rf"\b[Ss]et (its )?{key}\b", reading.fault)]
        for key, caption in self.captions.items():
            caption.set_tone("warning" if key in named else "muted")
            set_tooltip(self.choices[key], reading.fault if key in named else "")
        notes = [f"The setting is “{_SETTINGS[key][0]}”, marked above." for key in named]
        self.notes.setText("\n".join(dataset.notes if dataset else notes))
        for widget in (self.plot, self.legend):
            widget.setVisible(dataset is not None)
        self._plot_card.set_subtitle("" if dataset else "nothing to plot yet")
        if dataset is None:
            return
        held = f", {len(dataset.test):,} of them for testing" if len(dataset.test) else ""
        left = f"{dataset.skipped:,} left out" if dataset.skipped else "None left out"
        task = f"{len(dataset.classes)} classes" if dataset.classes else "Regression"
        self.summary.setText(f"{len(dataset.points):,} usable rows{held}. {left}. {task}.")
        if len(dataset.input_names) > 2:
            self._plot_card.set_subtitle(f"two of the {len(dataset.input_names):,} inputs")
        middle = dataset.image and (dataset.image[0] // 2) * dataset.image[1] + dataset.image[1] // 2
        self.plot.set_data(dataset, Plane.around(dataset, (middle - 1, middle) if middle else None))
        surface = not dataset.classes and not self.plot.is_line
        self.legend.show_key(dataset.classes, f"colour: {dataset.target_names[0]}" if surface else "")


def _options(labels: dict[Any, str]) -> list[Option]:
    return [Option(value, label) for value, label in labels.items()]


def _field(caption: Label, control: QWidget) -> QWidget:
    field = QFrame()
    layout = column(field, 3)
    layout.addWidget(caption)
    layout.addWidget(control)
    return field


def _image_shapes(columns: int) -> set[tuple[int, int]]:
    """The heights and widths that use this many columns, or all but an ID, and are no mere strip."""
    return {
        shape
        for pixels in (columns, columns - 1)
        for side in range(4, math.isqrt(max(0, pixels)) + 1)
        if pixels % side == 0 and pixels // side <= 2 * side and pixels >= 35
        for shape in ((side, pixels // side), (pixels // side, side))
    }
