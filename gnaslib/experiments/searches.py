"""Read a search log: its space, its ranking and its pool."""

from gnaslib.records import Json, Record
from gnaslib.space.codes import Architecture, Block, parse_block
from gnaslib.space.program import Extras, Program, lower
from gnaslib.space.spaces import ArchitectureSpace, BlockSpace, ModelSpace


def space_of(header: Json) -> ModelSpace:
    settings = header["settings"]
    if settings["stage"] == 1:
        return BlockSpace(settings["dropout"], settings["alpha"])
    pool = [parse_block(text) for text in header["pool"]]
    return ArchitectureSpace(pool, settings["dropouts"], settings["alphas"])


def extras_of(settings: Json) -> Extras:
    return Extras(mean=settings.get("mean_output", False))


def ranking(log: Record) -> list[Json]:
    """The distinct candidates that trained, best on validation first. Ties go to the earlier."""
    trained = (trial for trial in log.entries if not {"repeat_of", "failed"} & set(trial))
    return sorted(trained, key=lambda trial: (-trial["reward"], trial["step"]))


def pool_of(log: Record, size: int) -> list[Block]:
    return [parse_block(trial["code"]) for trial in ranking(log)[:size]]


def architecture_of(log: Record, trial: Json) -> Architecture:
    space = space_of(log.header)
    return space.architecture(space.parse(trial["code"]))


def lower_as_in(log: Record, architecture: Architecture, without: str | None = None) -> Program:
    """Lower with the search's width and lambda."""
    settings = log.header["settings"]
    return lower(architecture, settings["hidden"], settings["lambda"], without, extras_of(settings))
