"""Raw files in each upstream format, written here and served on loopback."""

import pickle
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO

import numpy as np
import pytest
from scipy import sparse

from gnaslib.data import catalog
from gnaslib.data.graph import Dataset
from gnaslib.data.readers import load_dataset
from gnaslib.data.synthetic import generate
from gnaslib.errors import GnasError

NODES = 520  # Planetoid's reader takes 500 for validation
RNG = np.random.default_rng(0)
FEATURES = (RNG.random((NODES, 6)) < 0.5).astype(np.float32)
LABELS = np.arange(NODES) % 3
PATH = [(node, node + 1) for node in range(NODES - 3)]  # leaves the last two nodes apart


def npz(**arrays):
    np.savez(buffer := BytesIO(), **arrays)
    return buffer.getvalue()


def content(file):
    name = file.rsplit("/", 1)[-1]
    if "_split_" in name:
        part = (np.arange(NODES) + int(name[-5])) % 3
        return npz(train_mask=part == 0, val_mask=part == 1, test_mask=part == 2)
    if name == "out1_graph_edges.txt":
        return "".join(["from\tto\n", *(f"{a}\t{b}\n" for a, b in PATH)]).encode()
    if name == "out1_node_feature_label.txt":
        rows = (
            f"{n}\t{','.join(map(str, FEATURES[n].astype(int)))}\t{LABELS[n]}\n"
            for n in range(NODES)
        )
        return "".join(["id\tfeatures\tlabel\n", *rows]).encode()
    if name == "minesweeper.npz":
        parts = enumerate(("train", "val", "test"))
        masks = {f"{part}_masks": [np.arange(NODES) % 3 == number] * 10 for number, part in parts}
        return npz(node_features=FEATURES, node_labels=LABELS, edges=PATH, **masks)
    if name.endswith(".npz"):
        links = sparse.csr_array(
            (np.ones(len(PATH)), tuple(np.array(PATH).T)), shape=(NODES, NODES)
        )
        matrices = {"attr": sparse.csr_array(FEATURES), "adj": links}
        parts = ("data", "indices", "indptr", "shape")
        return npz(
            labels=LABELS, **{f"{m}_{p}": getattr(matrices[m], p) for m in matrices for p in parts}
        )
    part = name.split(".", 2)[2]
    if part == "test.index":
        return "".join(f"{node}\n" for node in range(510, NODES)).encode()
    if part == "graph":
        return pickle.dumps({a: [b] for a, b in PATH})
    rows = {"": slice(6), "t": slice(510, None), "all": slice(510)}[part[:-1]]
    return pickle.dumps(
        sparse.csr_matrix(FEATURES[rows]) if part[-1] == "x" else np.eye(3)[LABELS[rows]]
    )


@pytest.fixture
def upstream(monkeypatch, tmp_path):
    """A server with small stand-ins for a dataset of each format. `faults` spoils its replies."""
    files = {}
    for name in ("cora", "texas", "photo", "minesweeper"):
        info = replace(catalog.CATALOG[name], nodes=NODES, edges=len(PATH), features=6, classes=3)
        monkeypatch.setitem(catalog.CATALOG, name, info)
        files |= {f"/{path}": content(path) for path in info.files.values()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            body = files[self.path]
            self.send_response(404 if server.fault == "missing" else 200)
            if server.fault != "short":
                self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body[:-5] if server.fault else body)

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.fault = [], None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("GNAS_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("GNAS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def own_folder(upstream, tmp_path, monkeypatch):
    for name in ("cora", "texas", "photo"):  # not the catalog's letter case
        for file in catalog.CATALOG[name].files:
            (path := tmp_path / "own" / name / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content(file))
    monkeypatch.setenv("GNAS_DATA", str(tmp_path / "own"))
    return tmp_path / "own"


@pytest.mark.parametrize(
    ("name", "nodes"),
    [("CORA", NODES), ("Texas", NODES), ("photo", NODES - 2), ("minesweeper", NODES)],
)
def test_a_dataset_is_downloaded_once_from_its_pinned_commit(upstream, name, nodes):
    dataset = load_dataset(name)
    expected = FEATURES / np.maximum(FEATURES.sum(1, keepdims=True), 1)
    assert dataset.graph.features.toarray() == pytest.approx(expected[:nodes])
    assert list(dataset.labels) == list(LABELS[:nodes])
    assert dataset.graph.undirected_edges == len(PATH)
    assert load_dataset(name).content_hash() == dataset.content_hash()
    assert sorted(upstream.requests) == sorted(f"/{p}" for p in catalog.lookup(name).files.values())
    assert all(len(path.split("/")[3]) == 40 for path in upstream.requests)


@pytest.mark.parametrize("fault", ["missing", "cut", "short"])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(upstream, tmp_path, fault):
    upstream.fault = fault
    with pytest.raises(GnasError, match=r"Cannot download .*photo.npz.*set GNAS_DATA"):
        load_dataset("Photo")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_the_users_folder_comes_first_and_is_never_written(upstream, own_folder):
    missing = own_folder / "cora/geom-gcn/raw/cora_split_0.6_0.2_4.npz"
    missing.unlink()
    before = sorted(own_folder.rglob("*"))
    load_dataset("Cora", ["public"])
    load_dataset("texas")
    assert upstream.requests == []
    assert list(load_dataset("Cora").split("full", 4).train[:2]) == [2, 5]
    assert [path.rsplit("/")[-1] for path in upstream.requests] == [missing.name]
    assert sorted(own_folder.rglob("*")) == before


@pytest.mark.parametrize(
    "file",
    [
        "cora/raw/ind.cora.allx",
        "cora/raw/ind.cora.test.index",
        "texas/raw/out1_node_feature_label.txt",
        "texas/raw/texas_split_0.6_0.2_3.npz",
        "photo/raw/amazon_electronics_photo.npz",
    ],
)
def test_a_truncated_file_is_named(own_folder, file):
    (own_folder / file).write_bytes(content(file)[:-2])
    with pytest.raises(GnasError, match=f"{file} is truncated"):
        load_dataset(file.split("/")[0])


def test_a_file_cut_between_lines_fails_the_counts(own_folder):
    edges = own_folder / "texas/raw/out1_graph_edges.txt"
    edges.write_text("".join(edges.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(GnasError, match="has 516 edges, not 517"):
        load_dataset("texas")


def test_a_mistyped_data_folder_is_refused(monkeypatch):
    monkeypatch.setenv("GNAS_DATA", "no/such/folder")
    with pytest.raises(GnasError, match="GNAS_DATA is 'no/such/folder'"):
        load_dataset("Cora")


@pytest.mark.parametrize(
    ("name", "low", "high"), [("homophilous", 0.7, 1), ("heterophilous", 0, 0.3)]
)
def test_built_in_graphs_are_what_the_catalog_says(name, low, high, tmp_path):
    info = catalog.lookup(f"synthetic_{name}")
    dataset = load_dataset(info.name)
    source, target = dataset.labels[dataset.graph.edges]
    assert low < np.mean(source == target) < high
    assert (dataset.graph.size, dataset.graph.undirected_edges) == (info.nodes, info.edges)
    for protocol in info.protocols:
        assert sorted(np.concatenate(dataset.split(protocol))) == list(range(info.nodes))
    dataset.save(tmp_path / "graph.npz")
    assert (
        Dataset.load(tmp_path / "graph.npz").content_hash()
        == load_dataset(info.name).content_hash()
    )


def test_random_splits_hold_out_500_and_500():
    dataset = generate(3000, 10, 8, 2)
    first, second = (dataset.split("random", index) for index in (0, 1))
    assert [len(rows) for rows in first] == [2000, 500, 500]
    assert set(first.test) != set(second.test)


@pytest.mark.parametrize("protocol", ["public", "full", "sixty"])
def test_a_held_back_split_halves_the_validation_nodes_and_has_no_test_node(protocol):
    dataset = load_dataset("synthetic_homophilous")
    whole, held = dataset.split(protocol, 1), dataset.split(f"{protocol}_held_back", 1)
    assert np.array_equal(held.train, whole.train) and len(held.val) - len(held.test) in (0, 1)
    assert sorted([*held.val, *held.test]) == sorted(whole.val)
