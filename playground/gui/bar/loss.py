"""The choice of a loss."""

from playground.gui.controls import Choice
from playground.gui.forms import Field
from playground.gui.session.document import Document


class LossField(Field):
    """It says what Auto comes to."""

    document: Document

    def __init__(self, document: Document) -> None:
        super().__init__(document, "training.loss")

    def follow(self) -> None:
        super().follow()
        assert isinstance(self.control, Choice)
        problem = self.document.problem
        auto = problem.experiment.training.loss == "auto"
        chosen = next(option.label for option in self.control.options if option.value == problem.loss.name)
        self.caption.setText("Loss (auto)" if auto else "Loss")
        self.control.show_instead(chosen if auto else None)
