"""A GPU against the fused engine on the same machine's CPU: epochs, and then whole commands."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.cases import random_blocks
from benchmarks.epochs import epoch_seconds
from benchmarks.interfaces import SEARCH_CANDIDATES, block_search, gnas
from gnaslib.engine.model import Runtime
from gnaslib.origin import hardware
from gnaslib.records import Json
from gnaslib.space.codes import Block, format_block

WORKERS = 8


def gpu() -> Iterator[Json]:
    def row(title: str, measure: Callable[[str], float]) -> Json:
        cpu, cuda = measure("cpu"), measure("cuda")
        return {"Case": title, "CPU": cpu, hardware("cuda"): cuda, "CPU / GPU": cpu / cuda}

    for name in ("Cora", "PubMed", "Photo"):
        yield row(f"An epoch on {name}, ms", partial(_epoch_ms, name, random_blocks(4)))
    shallow = random_blocks(2, most_layers=2)
    yield row("An epoch on 170,000 nodes, ms", partial(_epoch_ms, 170_000, shallow))

    train = ("train", "--block", format_block(random_blocks(1)[0]), "--dataset", "Cora")
    yield row("`gnas train` on Cora, 400 epochs, s", partial(gnas, *train, "--device"))
    yield row(
        f"{SEARCH_CANDIDATES} blocks on Cora through Snakemake, {WORKERS} workers, s",
        lambda device: block_search(WORKERS, device)[0],
    )


def _epoch_ms(graph: str | int, blocks: list[Block], device: str) -> float:
    return 1000 * statistics.mean(epoch_seconds(graph, b, Runtime(device), 5) for b in blocks)
