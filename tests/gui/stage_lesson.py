"""A lesson that uses all that the stage can do, and a way to put it on a projector."""

from PySide6.QtCore import QSize

from playground.lessons.files import parse_lesson

TEXT = r"""
format = 3
title = "Overfitting"

[experiment]
data = { source = { name = "moons", points = 300, noise = 0.35 }, test = 0.6 }
network.hidden = [{ units = 6, activation = "relu" }, { units = 5, activation = "relu" }]
method = { learning_rate = 0.03, batch_size = "all" }

[[steps]]
title = "Today"
text = "Why does a network that fits **every** point predict badly?"
presenter_notes = "Greet the back row."
show = []

[[steps]]
title = "It has learned the noise"
text = "The boundary goes out of its way. The test error ends at {{error.test}}."
show = ["boundary"]
train = 400
controls = ["training.penalty.l2"]
callouts = [{ at = "point:17", text = "It bends for this point" }, {at = "place:1.5,1", text = "No <b>data"}]

[[steps]]
title = "Stop early"
text = 'The training loss keeps falling, but $\textcolor{test}{R_{test}}$ turns and rises.'
show = ["network", "loss", "boundary"]
point = "boundary"
train = 400
callouts = [{ at = "curve:test@lowest", text = "stop here" }, { at = "unit:1,0", text = "one fold" }]

[[steps]]
title = "Everything"
text = "Five cards."
show = ["data", "network", "loss", "gradients", "boundary"]
point = "loss"
train = 50

[[steps]]
title = "Decay"
question = { text = "Does weight decay help?", choices = ["Yes", "No"], answer = "Yes" }
text = "The test error is {{error.test}}."
set = { "training.penalty.l2" = 0.003 }
show = ["boundary"]
train = 400
callouts = [{ at = "place:0.5,0.25", text = "Smooth now" }]
"""
LESSON = parse_lesson(TEXT)
WORDS, ONE_PLOT, THREE_CARDS, FIVE_CARDS, QUESTION = range(5)


def project(window, index, size=(1366, 768), lesson=LESSON, asks=False):
    window.classroom.presentation.start(QSize(*size))
    window.classroom.tutor.show_finished(lesson, index, asks=asks)
