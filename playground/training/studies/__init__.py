"""Studies train many networks and compare them. Importing them loads no numba."""

from typing import Annotated

from pydantic import Field

from playground.settings import by_name
from playground.training.studies.averaging import Averaging
from playground.training.studies.baselines import Baselines
from playground.training.studies.bayesian import Bayesian
from playground.training.studies.cross_validation import CrossValidation
from playground.training.studies.race import Race
from playground.training.studies.wall import Wall

AnyStudy = Annotated[
    Race | Wall | Averaging | CrossValidation | Bayesian | Baselines,
    Field(discriminator="name"),
    by_name("race"),
]
