"""Studies train many networks and compare them. Importing them loads no numba."""

from typing import Annotated

from pydantic import Field

from playground.settings import by_name
from playground.training.studies.averaging import Averaging, Bayesian
from playground.training.studies.cross_validation import CrossValidation
from playground.training.studies.race import Race, Restarts

AnyStudy = Annotated[
    Race | Restarts | Averaging | CrossValidation | Bayesian, Field(discriminator="name"), by_name("race")
]
