"""The card that says why a view makes no sense for what the network learns."""

from PySide6.QtCore import QSize, Qt

from playground.analysis.suitability import why_unsuited
from playground.gui.cards.card import Rows, ViewCard
from playground.gui.controls import Label
from playground.gui.session.session import Session
from playground.gui.theme import theme


class UnsuitedCard(ViewCard):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.reason = Label(tone="muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.body.addWidget(self.reason, 1)

    def least_rows(self) -> Rows:
        return [[], [QSize(theme.px(220), theme.px(70))]]

    def follow(self) -> None:
        view, dataset = self.view, self.document.dataset
        names: tuple[str | None, ...] = (view.enlarged, *view.staged_names, view.loss.rows)
        if view.workspace == "compare":
            names = (view.compare.page_for(self.document.experiment),)
        self.reason.setText(next(filter(None, (why_unsuited(name, dataset) for name in names if name)), ""))
