"""The editor's pages under their tabs."""

from PySide6.QtWidgets import QWidget

from playground.gui.controls import Label, Pills, column, scrolling
from playground.gui.teaching.editor.pages import CardsPage, GoalsPage, MorePage, Page, QuestionPage, TextPage


class StepForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.cards, self.asking = TextPage(), CardsPage(), QuestionPage()
        self.challenge, self.more = GoalsPage(), MorePage()
        self.pages: dict[str, Page] = {
            "Text": self.words,
            "Cards": self.cards,
            "Question": self.asking,
            "Goals": self.challenge,
            "More": self.more,
        }
        self.tabs, content = Pills({name: name for name in self.pages}, wraps=True), QWidget()
        for button in self.tabs.buttons.values():
            button.setProperty("compact", True)
        self.heading = Label("", "strong")
        layout, stack = column(self, 5, (0, 4, 0, 0)), column(content, 0)
        layout.addWidget(self.heading)
        layout.addWidget(self.tabs)
        layout.addWidget(scroller := scrolling(content), 1)
        scroller.setMinimumHeight(1)  # In a low window, it gives way to the buttons.
        for page in self.pages.values():
            stack.addWidget(page)
        self.tabs.chosen.connect(self.turn_to)
        self.turn_to("Text")

    def turn_to(self, name: str) -> None:
        self.tabs.set_value(name)
        for each, page in self.pages.items():
            page.setVisible(each == name)
