"""The named datasets: where their files come from and what they must contain.

Planning reads this table without the data, so it imports nothing heavy.
"""

from dataclasses import dataclass, field

from gnaslib.errors import GnasError

# Each upstream repository, at the commit that we pin.
PLANETOID = "kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3"
GEOM_GCN = "graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f"
GEOM_GCN_CORRECTED = "bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632"
GNN_BENCHMARK = "shchur/gnn-benchmark/1e72912a0810cdf27ae54fd589a3b43358a2b161"

HETEROPHILOUS = "yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318"

PLANETOID_PARTS = ("x", "tx", "allx", "y", "ty", "ally", "graph", "test.index")
FIXED_SPLITS = 10
# `public` is Planetoid's one split, `full` Geom-GCN's ten, `random` 500/500/rest by seed.
PROTOCOLS = ("public", "full", "random")
SIXTY = "sixty"  # 60/20/20 by seed, which no table of the paper uses
HELD_BACK = "_held_back"  # ends a protocol that tests on half of the validation nodes


@dataclass(frozen=True)
class DatasetInfo:
    name: str  # also its folder, in PyG's layout
    title: str
    reader: str
    protocols: tuple[str, ...]
    nodes: int
    edges: int  # undirected, unique, without self-loops
    features: int
    classes: int
    feature_entries: int  # roughly how many are not zero, for cost estimates
    files: dict[str, str] = field(default_factory=dict)  # path in the folder -> upstream path
    largest_component: bool = False

    @property
    def identity(self) -> list[object]:
        """What names this dataset's results. It is known without the data."""
        return [self.name, sorted(self.files.values()), self.nodes, self.edges]


Counts = tuple[int, int, int, int, int]


def _splits(folder: str, stem: str, upstream: str) -> dict[str, str]:
    names = (f"{stem}_split_0.6_0.2_{index}.npz" for index in range(FIXED_SPLITS))
    return {f"{folder}/{name}": f"{upstream}/splits/{name}" for name in names}


def _planetoid(name: str, counts: Counts) -> DatasetInfo:
    parts = (f"ind.{name.lower()}.{part}" for part in PLANETOID_PARTS)
    files = {f"raw/{part}": f"{PLANETOID}/data/{part}" for part in parts}
    splits = _splits("geom-gcn/raw", name.lower(), GEOM_GCN)
    return DatasetInfo(name, name, "planetoid", ("public", "full"), *counts, files | splits)


def _webkb(name: str, title: str, upstream: str, counts: Counts) -> DatasetInfo:
    stem = "film" if name == "actor" else name.removesuffix("_2021")
    parts = ("out1_node_feature_label.txt", "out1_graph_edges.txt")
    files = {f"raw/{part}": f"{upstream}/new_data/{stem}/{part}" for part in parts}
    files |= _splits("raw", stem, upstream)
    return DatasetInfo(
        name, title, "actor" if name == "actor" else "webkb", ("full",), *counts, files
    )


def _npz(name: str, stem: str, counts: Counts, largest_component: bool = False) -> DatasetInfo:
    files = {f"raw/{stem}.npz": f"{GNN_BENCHMARK}/data/npz/{stem}.npz"}
    return DatasetInfo(name, name, "npz", ("random",), *counts, files, largest_component)


def _heterophilous(name: str, title: str, counts: Counts) -> DatasetInfo:
    files = {f"raw/{name}.npz": f"{HETEROPHILOUS}/data/{name}.npz"}
    return DatasetInfo(name, title, "heterophilous", ("full",), *counts, files)


def _synthetic(kind: str, protocols: tuple[str, ...], counts: Counts) -> DatasetInfo:
    return DatasetInfo(f"synthetic_{kind}", f"Synthetic {kind}", "synthetic", protocols, *counts)


CATALOG = {
    info.name.lower(): info
    for info in (
        _planetoid("Cora", (2708, 5278, 1433, 7, 49_000)),
        _planetoid("CiteSeer", (3327, 4552, 3703, 6, 105_000)),
        _planetoid("PubMed", (19717, 44324, 500, 3, 988_000)),
        _webkb("cornell", "Cornell", GEOM_GCN_CORRECTED, (183, 277, 1703, 5, 17_000)),
        _webkb("cornell_2021", "Cornell (2021)", GEOM_GCN, (183, 277, 1703, 5, 15_000)),
        _webkb("texas", "Texas", GEOM_GCN, (183, 279, 1703, 5, 15_000)),
        _webkb("wisconsin", "Wisconsin", GEOM_GCN, (251, 450, 1703, 5, 24_000)),
        _npz("CS", "ms_academic_cs", (18333, 81894, 6805, 15, 1_092_000)),
        _npz("Physics", "ms_academic_phy", (34493, 247962, 8415, 5, 1_137_000)),
        _npz(
            "Computers", "amazon_electronics_computers", (13752, 245861, 767, 10, 3_675_000), True
        ),
        _npz("Photo", "amazon_electronics_photo", (7650, 119081, 745, 8, 1_980_000), True),
        _webkb("actor", "Actor", GEOM_GCN, (7600, 26659, 932, 5, 41_000)),
        _heterophilous("minesweeper", "Minesweeper", (10000, 39402, 7, 2, 10_000)),
        _heterophilous("chameleon_filtered", "Filtered Chameleon", (890, 8854, 2325, 5, 10_000)),
        _synthetic("homophilous", PROTOCOLS, (400, 1000, 120, 4, 4_500)),
        _synthetic("heterophilous", ("full",), (240, 480, 120, 4, 2_700)),
    )
}


def lookup(name: str) -> DatasetInfo:
    if name.lower() not in CATALOG:
        known = ", ".join(info.name for info in CATALOG.values())
        raise GnasError(f"Unknown dataset '{name}'. Use one of: {known}.")
    return CATALOG[name.lower()]
