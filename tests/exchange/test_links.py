import json

import pytest

import playground
from playground import InputError
from playground.exchange.links import read_link

SITE = "https://playground.tensorflow.org/#"


def test_published_links_give_twice_the_losses_that_the_site_shows(public_data):
    for entry in json.loads((public_data / "links.json").read_bytes()):
        for steps in (steps for steps in (0, 20) if f"epoch_{steps}" in entry):
            loss = playground.train(playground.load(entry["link"]).edit("training.steps", steps)).report[
                "loss"
            ]
            # The site shows three decimals.
            assert [loss["train"] / 2, loss["test"] / 2] == pytest.approx(
                entry[f"epoch_{steps}"], abs=0.00051
            )


def test_a_link_copied_from_html_becomes_an_experiment_in_our_terms():
    keys = "networkShape=3,2 learningRate=0.1 regularization=L1 regularizationRate=0.01 x_hide=true sinY=1"
    work = read_link(SITE + "&amp;".join([*keys.split(), "percTrainData=30", "batchSize=7", "seed=0.5"]))
    experiment = work.experiment
    assert [layer.units for layer in experiment.network.hidden] == [3, 2]
    assert (experiment.method.learning_rate, experiment.training.penalty.l1) == (0.05, 0.02)
    assert experiment.data.features == ("x2", "sin(x2)")
    assert (len(work.dataset.train), len(work.dataset.test)) == (150, 350)
    assert "L1 freezes" in work.notes[0] and "leaves 3 rows over" in work.notes[1]


def test_the_seed_is_text():
    first, again, other = (read_link(f"{SITE}seed={seed}").experiment for seed in ("0.5", "0.5", "0.50"))
    assert first == again and first.network.init != other.network.init


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("https://example.invalid/data.csv", "Nothing is fetched"),
        (SITE + "dataset=moons", "dataset is 'moons'"),
        (SITE + "learningRate=fast", "where a number is needed"),
        (SITE + "x=false&y=false", "at least one input"),
        (SITE + "networkShape=9999", "512"),
    ],
)
def test_a_link_that_cannot_be_used_says_why(link, message):
    with pytest.raises(InputError, match=message):
        playground.load(link)
