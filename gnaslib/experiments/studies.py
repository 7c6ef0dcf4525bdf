"""The models that each study retrains, by label, from the log of the search before it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gnaslib.experiments.searches import architecture_of, lower_as_in, pool_of, ranking
from gnaslib.records import Json, Record
from gnaslib.space.codes import KINDS, chain, standard_architecture
from gnaslib.space.program import ABLATIONS, Program

WINNER, BEST_BLOCK = "DeepGNAS", "best block"
Models = dict[str, Program]


def winner(log: Record, settings: Json) -> Models:
    return {WINNER: lower_as_in(log, architecture_of(log, ranking(log)[0]))}


def components(log: Record, settings: Json) -> Models:
    """Labelled by the part that is left out."""
    architecture = architecture_of(log, ranking(log)[0])
    return {part: lower_as_in(log, architecture, without=part) for part in ABLATIONS}


def selection(log: Record, settings: Json) -> Models:
    """Labelled by step in the search: the best candidates, and as many spread over the others."""
    ranked = ranking(log)
    best = min(len(ranked), (settings["candidates"] + 1) // 2)
    last = max(best - 1, 0.9 * (len(ranked) - 1))  # the worst tenth hardly trained at all
    spread = np.linspace(best - 1, last, settings["candidates"] - best + 1)
    trials = (ranked[rank] for rank in sorted({*range(best), *spread.round().astype(int).tolist()}))
    return {str(trial["step"]): lower_as_in(log, architecture_of(log, trial)) for trial in trials}


def depths(log: Record, settings: Json) -> Models:
    """Labelled `family@depth`: whole copies of the best block, and chains of each layer kind."""
    dropout, alpha = (log.header["settings"][key] for key in ("dropout", "alpha"))
    blocks = {BEST_BLOCK: pool_of(log, 1)[0]} | {kind: chain(kind) for kind in KINDS}
    models = {}
    for family, block in blocks.items():
        for depth in settings["depths"]:
            copies = max(1, round(depth / len(block)))
            program = lower_as_in(log, standard_architecture(block, dropout, alpha, copies))
            models[f"{family}@{program.depth}"] = program
    return models


def smoothing(log: Record, settings: Json) -> Models:
    """The winner, and two `gcn` chains with its first dropout and at least its depth."""
    best = winner(log, settings)[WINNER]
    depth = max(best.depth, 32)
    gcnii = lower_as_in(log, standard_architecture(chain("gcn"), best.input_dropout, 0.1, depth))
    plain = tuple(replace(layer, alpha=0.0, beta=1.0) for layer in gcnii.layers)
    return {"GCN": replace(gcnii, layers=plain), "GCNII": gcnii, WINNER: best}


STUDIES: dict[str, Callable[[Record, Json], Models]] = {
    study.__name__: study for study in (winner, components, selection, depths, smoothing)
}
