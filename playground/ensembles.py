"""The settings of an experiment that trains several networks."""

from typing import Annotated, Literal

from pydantic import Field

from playground.settings import Settings, by_name, setting

MOST_MEMBERS = 200


def size_setting(default: int) -> int:
    meaning = "How many networks the ensemble has."
    return setting(default, "Networks", meaning, ge=1, le=MOST_MEMBERS, slider=(1, MOST_MEMBERS), log=True)


def _member() -> int:
    meaning = "The network that the diagram shows, counted from 1. Beyond the last, it is the last."
    return setting(1, "Network shown", meaning, ge=1, le=MOST_MEMBERS, slider=(1, 20))


class Single(Settings):
    name: Literal["single"] = setting("single", "", "", choices={"single": "One network"})


class Mean(Settings):
    """Restarts differ in their starting weights, and bagging also in a bootstrap sample of the rows."""

    name: Literal["restarts", "bagging"] = "restarts"
    size: int = size_setting(10)
    member: int = _member()


class Boosting(Settings):
    """A step of the run is one round, which fits one more network."""

    name: Literal["boosting"] = "boosting"
    size: int = size_setting(30)
    shrinkage: float = setting(
        0.2,
        "Shrinkage ν",
        "Each new network is added with this share of the factor that would lower the loss most.",
        gt=0,
        le=1,
        slider=(0.01, 1),
        log=True,
    )
    steps_each: int = setting(
        50,
        "Steps for each network",
        "How many epochs or iterations each network is trained for.",
        ge=1,
        le=10**6,
        slider=(1, 1000),
        log=True,
    )
    member: int = _member()


AnyEnsemble = Annotated[Single | Mean | Boosting, Field(discriminator="name"), by_name("single")]
