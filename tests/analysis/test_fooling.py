import numpy as np
import pytest

import playground
from playground.analysis.making.fooling import changed, fool
from playground.analysis.making.input_gradient import input_gradient
from playground.data.sources.handwriting import Hand
from playground.gui.cards.digits.fooling_words import summary
from playground.settings import InputError

SMALL = {"network.hidden": [{"units": 5, "activation": "tanh"}], "training.steps": 1}
CASES = {
    "softmax": {},
    "sigmoids": {"network.output.function": "sigmoid", "training.loss": "cross_entropy"},
    "squared": {"training.loss": "squared", "ensemble": {"name": "restarts", "size": 2}},
    "squared sigmoids": {"training.loss": "squared", "network.output.function": "sigmoid"},
    "hinge": {"training.loss": "hinge", "method.learning_rate": 1e-5},
    "mean": {"ensemble": {"name": "restarts", "size": 3}},
    "boosted": {"ensemble": {"name": "boosting", "size": 2, "steps_each": 1}, "training.steps": 2},
    "convolution": {"network.hidden": [{"patch": {"maps": 2, "size": 3, "shared": True}}]},
    "wiring": {
        "network.hidden": [
            {"patch": {"size": 3, "stride": 1}, "residual": 1},
            {"units": 4, "norm": "layer", "activity_penalty": {"l2": 0.1}},
            {"units": 4, "norm": "batch", "residual": 1},
        ],
        "network.skip": [[0, 100, 4, 3]],
    },
}


@pytest.fixture(scope="module")
def trained():
    return playground.train(playground.load("fooling"))


def digits_of(result, count=None):
    dataset = result._run.problem.dataset
    return dataset.points[dataset.test[:count]], dataset.targets[dataset.test[:count]]


@pytest.mark.parametrize("case", CASES)
def test_the_gradient_by_the_pixels_matches_finite_differences(case):
    result = playground.train(playground.load("fooling").edit_all(SMALL | CASES[case]))
    fit, (images, labels) = result._run.fit, digits_of(result, 2)
    nudges = 1e-5 * np.eye(256)
    for image, label, gradient in zip(images, labels, input_gradient(fit, images, labels), strict=True):
        up, down = (fit.row_losses(image + way * nudges, np.full(256, label)) for way in (1, -1))
        assert np.abs(gradient).max() > 1e-4
        np.testing.assert_allclose(gradient, (up - down) / 2e-5, atol=1e-7, rtol=1e-4)


def test_the_gradient_s_sign_fools_most_digits_and_noise_of_its_size_few(trained):
    images, labels = digits_of(trained)
    fooled, noisy = (trained.fool(images, 0.1, labels, noise) for noise in (False, True))
    errors = [np.mean(trained.predict(each).argmax(axis=1) != labels) for each in (images, noisy, fooled)]
    assert errors[0] < 0.06 and errors[1] < 0.08 and errors[2] > 0.7
    for each in (fooled, noisy):
        assert np.abs(each - images).max() == pytest.approx(0.1) and 0 <= each.min() <= each.max() <= 1


def test_the_least_size_is_the_first_that_is_misread(trained):
    fit, (images, labels) = trained._run.fit, digits_of(trained, 1)
    least = fool(fit, Hand.of(fit.problem.dataset), images[0], labels[0], 0.3).gradient.least
    read = [trained.predict(trained.fool(images, size)).argmax() for size in (least - 0.005, least)]
    assert read[0] == labels[0] != read[1]


def test_dark_paper_is_changed_toward_its_own_ink():
    hand = Hand((1, 3), 255.0, 0.0, np.ones(2), np.ones(2), False, 1.0, 1.0)
    assert changed(hand, np.array([255.0, 255, 10]), np.array([1, -1, 1]), 0.2).tolist() == [204, 255, 0]


def test_a_digit_beyond_the_hinge_s_margin_is_still_fooled():
    result = playground.train(playground.load("fooling").edit("training.loss", "hinge"))
    images, labels = digits_of(result)
    safe = result._run.fit.row_losses(images, labels) == 0
    read = result.predict(result.fool(images[safe], 0.2, labels[safe])).argmax(axis=1)
    assert safe.mean() > 0.5 and np.mean(read != labels[safe]) > 0.9


def test_the_words_are_true_of_noise_that_fools_of_a_misread_digit_and_of_steps(trained):
    def said(result, place, label=None):
        fit, images = result._run.fit, digits_of(result)[0]
        found = fool(fit, Hand.of(fit.problem.dataset), images[place], label, 0.1)
        return summary(found, result.classes, True, fit.problem.has_steps)

    assert said(trained, 0).endswith("This noise does not fool it at any size up to 50%.")
    assert "This noise first fools it at" in said(trained, 5)
    assert said(trained, 0, label=7) == "It misreads this 7 as 4 before anything is added."
    stepped = playground.load("fooling").edit_all(SMALL).edit("network.hidden.0.activation", "step")
    assert said(playground.train(stepped), 0).startswith("Step units pass no gradient")


def test_a_script_is_told_what_cannot_be_fooled(trained):
    images = digits_of(trained, 2)[0]
    for asked, words in (
        ({"size": 2}, "from 0 to 1"),
        ({"labels": [1]}, "one label"),
        ({"labels": "ab"}, "label"),
    ):
        with pytest.raises(InputError, match=words):
            trained.fool(images, **asked)
    with pytest.raises(InputError, match="sorts images"):
        playground.train(playground.load("xor").edit("training.steps", 1)).fool([[0, 0]])
