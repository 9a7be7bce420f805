"""The training methods, one file for each family. The menu has the common ones first, in this order."""

from typing import Annotated

from pydantic import Field

from playground.methods.hamiltonian import Hmc
from playground.methods.line_searches import ConjugateGradient, Coordinate, LineSearch
from playground.methods.minibatch import Adagrad, Adam, AdamW, Rmsprop, Sgd
from playground.methods.newton import FisherScoring, LevenbergMarquardt, Newton
from playground.methods.perceptron import PerceptronRule
from playground.methods.populations import Annealing, Genetic, ParticleSwarm
from playground.methods.quasi_newton import Bfgs, Lbfgs
from playground.methods.trust_regions import DoubleDogleg, TrustRegion
from playground.settings import by_name

AnyMethod = Annotated[
    (Sgd | Adagrad | Rmsprop | Adam | AdamW)
    | (LineSearch | Coordinate | ConjugateGradient | Bfgs | Lbfgs | DoubleDogleg)
    | (Newton | FisherScoring | TrustRegion | LevenbergMarquardt)
    | (Annealing | ParticleSwarm | Genetic)
    | PerceptronRule
    | Hmc,
    Field(discriminator="name"),
    by_name("adam"),
]
