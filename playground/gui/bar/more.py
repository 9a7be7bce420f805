"""The settings that are not in the bar."""

from PySide6.QtWidgets import QWidget

from playground.gui.controls import Label, Pills, Popover, column
from playground.gui.forms import Form, field_control
from playground.gui.formula import Formula
from playground.gui.session.document import Document


class MethodPage(QWidget):
    """The method's update rule, what it does, and its own settings."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.name, self.formula, self.summary = (
            Label(role="strong"),
            Formula(),
            Label(role="caption", wrap=True),
        )
        self.form = Form(document, "method", without=("name",))
        layout = column(self, 10)
        for widget in (self.name, self.formula, self.summary, self.form):
            layout.addWidget(widget)
        document.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        method = self._document.experiment.method
        self.name.setText(method.label)
        self.formula.set_lines(*method.formula.splitlines())
        self.summary.setText(method.summary)


def _page(*widgets: QWidget) -> QWidget:
    page = QWidget()
    layout = column(page, 10)
    for widget in widgets:
        layout.addWidget(widget)
    return page


def _objective_page(document: Document) -> QWidget:
    return _page(
        Form(document, "training", only=("loss", "reduction", "penalty", "penalize_biases")),
        field_control(document, "network.input_dropout"),
        Label("Click a layer in the diagram for its own dropout and penalties.", "small", "muted", wrap=True),
    )


def _start_page(document: Document) -> QWidget:
    return _page(Form(document, "network.init"), field_control(document, "seed"))


def _stop_page(document: Document) -> QWidget:
    return _page(
        field_control(document, "training.steps"),
        field_control(document, "data.validation"),
        Form(document, "training", only=("early_stopping",)),
    )


_PAGES = {
    "Method": MethodPage,
    "Objective": _objective_page,
    "Start": _start_page,
    "Stop": _stop_page,
    "Ensemble": lambda document: Form(document, "ensemble"),
}


class MoreSettings(Popover):
    """Each page is built when it is first shown."""

    def __init__(self, document: Document, anchor: QWidget) -> None:
        super().__init__(anchor, 440)
        self._document = document
        self.pages: dict[str, QWidget] = {}
        self.tabs = Pills({name: name for name in _PAGES})
        self.body.addWidget(self.tabs)
        self.body.addStretch()
        self.tabs.chosen.connect(self.open_at)

    def open(self) -> None:
        name = self.tabs.value()
        if name not in self.pages:
            self.pages[name] = _PAGES[name](self._document)
            self.body.insertWidget(1, self.pages[name])
        for other, page in self.pages.items():
            page.setVisible(other == name)
        if not self.isVisible():
            super().open()

    def open_at(self, name: str) -> None:
        self.tabs.set_value(name)
        self.open()
