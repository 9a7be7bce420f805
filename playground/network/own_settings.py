"""Changes to the settings that units have of their own. Names and positions together are their labels."""

from collections.abc import Sequence

from playground.network.description import Hidden, Network, Unit, UnitSettings

Units = tuple[UnitSettings, ...]


def without_own_activations(units: Units) -> Units:
    """The settings after every unit has gone back to the activation of its layer."""
    plain = (own.edit_all({"activation": None, "leak": None}) if own.activation else own for own in units)
    return tuple(own for own in plain if not own.is_empty)


def place_after_resizing(unit: Unit, old: Sequence[Hidden], new: Sequence[Hidden]) -> Unit | None:
    """Where a unit is once the hidden layers are replaced, or None if it is gone.

    Hidden layers keep their numbers and outputs stay outputs. Other patches make other units.
    """
    layer, place = unit
    if layer > len(old):
        return len(new) + 1, place
    if layer == 0:
        return unit
    if layer > len(new):
        return None
    if old[layer - 1].patch or new[layer - 1].patch:
        same_patches = [each.patch for each in old[:layer]] == [each.patch for each in new[:layer]]
        return unit if same_patches else None
    return unit if place < new[layer - 1].units else None


def resized_units(network: Network, hidden: Sequence[Hidden]) -> Units:
    """The settings of the units that are left when `hidden` replaces the network's hidden layers."""
    places = ((own, place_after_resizing(own.unit, network.hidden, hidden)) for own in network.units)
    return tuple(own if place == own.unit else own.edit("unit", place) for own, place in places if place)
