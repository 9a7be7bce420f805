import playground
from playground.gui.session.pacer import FULL_SPEED
from tests.gui.looking import faults
from tests.gui.test_digits import STROKES, write_on
from tests.gui.user import click, slide


def test_the_slider_fools_a_row_of_the_data_and_a_written_digit(open_window, settle):
    window = open_window(playground.load("fooling"))
    window.session.adviser.bar(True)
    card = window.cards["digits"]
    page = card.fooling
    click(card.tabs.buttons["fool"])
    window.player.set_pace(FULL_SPEED)
    click(window.bar.play)

    def readings():
        settle(window)
        return [(total.caption[0].split()[1], total.warns) for _, _, total in page.sums.rows]

    slide(page.slider, 0.2, 0)
    assert readings() == [("4", False), ("4", False)]
    slide(page.slider, 0, page.mark.share + 0.02)
    (by_gradient, by_noise) = readings()
    assert by_gradient[0] != "4" and by_gradient[1] and by_noise == ("4", False)
    assert faults(window) == []
    write_on(page.sums.pad, [STROKES["0"][0][::2]], 1, 0)
    slide(page.slider, 0.1, 0.5)
    assert [warns for _, warns in readings()] == [True, False] and page.found.label == 0
    click(page.another)
    settle(window)
    assert page.found.label == 6 and not window.view.value.digits.strokes


def test_without_test_rows_the_page_fools_a_validation_row(open_window, settle):
    window = open_window(playground.load("fooling").edit_all({"data.validation": 0.01, "data.test": 0}))
    card = window.cards["digits"]
    click(card.tabs.buttons["fool"])
    settle(window)
    dataset = window.document.dataset
    first = window.view.value.digits.shown_row(dataset)
    click(card.fooling.another)
    second = window.view.value.digits.shown_row(dataset)
    assert first != second and {first, second} <= set(dataset.validation.tolist())
