"""The training methods, one file for each family."""

from typing import Annotated

from pydantic import Field

from playground.methods.minibatch import Adagrad, Adam, Rmsprop, Sgd
from playground.settings import by_name

AnyMethod = Annotated[Sgd | Adagrad | Rmsprop | Adam, Field(discriminator="name"), by_name("adam")]
