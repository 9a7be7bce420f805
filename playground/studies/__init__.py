"""Studies train many networks and compare them. Importing them loads no numba."""

from typing import Annotated

from pydantic import Field

from playground.settings import by_name
from playground.studies.averaging import Averaging
from playground.studies.baselines import Baselines
from playground.studies.bayesian import Bayesian
from playground.studies.cross_validation import CrossValidation
from playground.studies.race import Race
from playground.studies.samples import Samples
from playground.studies.wall import Wall

AnyStudy = Annotated[
    Race | Wall | Averaging | CrossValidation | Samples | Bayesian | Baselines,
    Field(discriminator="name"),
    by_name("race"),
]
