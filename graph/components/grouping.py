"""Divide files into 4 to 12 clusters that follow the project's own folders wherever it has enough of them.

Folders are opened until none dominates, a flat folder is clustered by names and imports, and what is too small or
too many is merged.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from graph.components.entry_points import Start
from graph.components.merging import LARGEST_SHARE, Cluster, clusters_of, merge
from graph.components.survey import Survey
from graph.components.units import Unit, is_top, largest_family, modules_of, open_folder
from graph.components.words import CONTAINERS, common_folder, is_helper

FEWEST, MOST = 4, 12
_ONE_EACH = 9  # up to this many modules, each is a component
_DOMINANT = 0.45  # a folder with this share of the code is opened
_VAST = 100  # files; such a folder is opened sooner, if there is room for its parts
_NEGLIGIBLE = 0.018  # less significant than this is not worth a box of its own


def partition(files: Sequence[str], survey: Survey) -> list[Cluster]:
    """Every file is in exactly one of the clusters."""
    if not files:
        return []
    units = _open_folders(files, survey)
    pieces: list[list[Unit]] = [[unit] for unit in units]
    while flat := _flat_to_divide(pieces, files, survey):
        pieces.remove([flat])
        pieces += _divide(flat, len(pieces), files, survey)
    clusters = merge(_join(pieces, survey), MOST)
    while len(clusters) > FEWEST + 2 and _is_negligible(min(clusters, key=lambda cluster: cluster.total)):
        clusters = merge(clusters, len(clusters) - 1)
    return clusters


def _is_negligible(cluster: Cluster) -> bool:
    if cluster.units[0].kind == "family":
        return False  # it was taken out of the only place where it belongs
    return cluster.total < _NEGLIGIBLE / (2 if cluster.size > 4 else 1)


def _open_folders(files: Sequence[str], survey: Survey) -> list[Unit]:
    units, weight = open_folder(files), survey.weight(files) or 1
    while True:
        shares = {unit: survey.weight(unit.files) / weight for unit in units}
        substantial = sum(share > _NEGLIGIBLE for share in shares.values())
        for unit in sorted(units, key=lambda unit: (unit.label.lower() not in CONTAINERS, -shares[unit])):
            heavy = shares[unit] > _DOMINANT and not (substantial > FEWEST and _is_better_whole(unit, survey))
            dominant = heavy or len(unit.files) > LARGEST_SHARE * len(files)
            vast = shares[unit] > 1 / 3 and len(unit.files) > _VAST and substantial < MOST - FEWEST
            needed = shares[unit] > 0.15 and (substantial < FEWEST or unit.label.lower() in CONTAINERS)
            if unit.kind == "folder" and (dominant or vast or needed) and len(parts := open_folder(unit.files)) > 1:
                units = sorted([*(other for other in units if other is not unit), *parts], key=lambda u: u.home)
                break
        else:
            return units


def _is_better_whole(unit: Unit, survey: Survey) -> bool:
    """A workspace's member is, and so is a folder of many small widgets, any groups of which would be arbitrary."""
    if survey.declared_name(unit.home):
        return True
    weights = [survey.weight(part.files) for part in open_folder(unit.files)]
    return len(weights) > MOST and max(weights) < 0.2 * sum(weights)


def _flat_to_divide(pieces: list[list[Unit]], files: Sequence[str], survey: Survey) -> Unit | None:
    """The largest undivided folder, if the map cannot do without its modules."""
    whole = [piece[0] for piece in pieces if piece[0].kind in ("folder", "loose") and len(modules_of(piece[0])) > 1]
    if not whole:
        return None
    unit = max(whole, key=lambda unit: len(unit.files))
    too_few = sum(any(survey.weight(unit.files) for unit in piece) for piece in pieces) < FEWEST
    too_large = len(unit.files) > LARGEST_SHARE * len(files)
    heavy = unit.kind == "loose" and survey.weight(unit.files) > 0.4 * survey.weight(files)
    return unit if too_few or too_large or (heavy and is_top(unit.home, files)) else None


def _divide(unit: Unit, others: int, files: Sequence[str], survey: Survey) -> list[list[Unit]]:
    unit = replace(unit, home=common_folder(unit.files))
    if others >= FEWEST - 1 and not is_top(unit.home, files) and (peeled := _peel(unit, LARGEST_SHARE * len(files))):
        return [[piece] for piece in peeled]
    modules = modules_of(unit)
    count = sum(survey.weight(module.files) > 0 for module in modules)
    if count + others <= _ONE_EACH:
        return [cluster.units for cluster in merge(clusters_of(modules, survey), count)]
    wanted = 1.9 * math.sqrt(count) * len(unit.files) / len(files)
    return _cluster(modules, max(2, FEWEST - others, min(round(wanted), MOST - 1 - others)), survey)


def _cluster(modules: list[Unit], count: int, survey: Survey) -> list[list[Unit]]:
    """Ways in and helpers are tied to everything, so each kind is set apart before the features are clustered."""
    doors = [module for module in modules if _is_door(module, survey)]
    helpers = [module for module in modules if is_helper(module.label) and module not in doors]
    apart = [kind for kind in (doors, helpers) if count > FEWEST and any(survey.weight(unit.files) for unit in kind)]
    features = [module for module in modules if not any(module in kind for kind in apart)]
    if len(features) < len(modules) / 2:
        apart, features = [], modules
    return [*apart, *(cluster.units for cluster in merge(clusters_of(features, survey), count - len(apart)))]


def _is_door(module: Unit, survey: Survey) -> bool:
    starts = any(survey.entries.get(path, 0) > Start.SCRIPT for path in module.files)
    return starts or module.label in ("__init__", "api", "cli")


def _peel(unit: Unit, most_files: float) -> list[Unit] | None:
    """Take families of names out of a flat folder until the rest, which keeps the folder's name, is small enough."""
    families: list[Unit] = []
    rest = replace(unit, kind="loose", parent=unit.home)
    while len(rest.files) > most_files:
        family = largest_family(modules_of(rest))
        if family is None or len(families) == FEWEST:
            return None
        families.append(family)
        rest = replace(rest, files=tuple(sorted(set(rest.files) - set(family.files))))
    return [rest, *families] if families else None


def _join(pieces: list[list[Unit]], survey: Survey) -> list[Cluster]:
    """One cluster for each piece, with significance measured across the whole."""
    singles = iter(clusters_of([unit for piece in pieces for unit in piece], survey))
    clusters = []
    for piece in pieces:
        clusters.append(next(singles))
        for _ in piece[1:]:
            clusters[-1].absorb(next(singles))
    return clusters
