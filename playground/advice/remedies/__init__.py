"""The changes that are worth a trial."""

from playground.advice.remedies.of_network import network_remedies
from playground.advice.remedies.of_overfitting import restraints
from playground.advice.remedies.of_training import training_remedies
from playground.advice.remedies.remedy import Remedy
from playground.training.problem import Problem

__all__ = ["Remedy", "aids", "restraints"]


def aids(problem: Problem) -> list[Remedy]:
    """The changes that might let a network fit its training rows better."""
    return [*training_remedies(problem), *network_remedies(problem)]
