"""One small graph, saved in the many ways that people save it."""

import gzip
import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from gnaslib.data.user.encoding import choose_encoding
from gnaslib.data.user.graph import Files, read_graph
from gnaslib.data.user.splits import make_targets
from gnaslib.errors import GnasError

NODES = """id,income,city,member,label
007,1200.5,Köln,true,café
NA,-3.25,New York,false,NA
b2,,Köln,true,café
b3,950,New York,false,
b4,20400.75,Köln,true,NA
b5,7,Köln,false,café
"""
EDGES = "source,target\n007,NA\nNA,b2\nb2,b2\nb5,b4\n007,NA\n"
INCOME = [1200.5, -3.25, np.nan, 950, 20400.75, 7]
MEMBER, COLOGNE = [1, 0, 1, 0, 1, 0], [1, 0, 1, 0, 1, 1]
MATRIX = np.array([INCOME, MEMBER, np.isnan(INCOME), COLOGNE, np.logical_not(COLOGNE)]).T


def headless(text):
    return text.partition("\n")[2]


def semicolons(text):
    return text.replace(",", ";").replace(".", ",")


def padded(title):
    return lambda text: title + "," * text.partition("\n")[0].count(",") + "\n\n" + text


FORMS = {
    "clean": str,
    "decimal commas": semicolons,
    "thousands": lambda text: (
        semicolons(text).replace("1200,", "1.200,").replace("20400,", "20.400,")
    ),
    "quoted thousands": lambda text: text.replace("1200.5", '"1,200.5"'),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n   \n"),
    "comments": lambda text: "# made by hand, with a label, and more\n#\n" + text + "# end\n",
    "commented header": lambda text: "# " + text,
    "title": lambda text: "Members by label\n" + text,
    "padded title": padded("label"),
    "upper-case header": lambda text: text.partition("\n")[0].upper() + "\n" + headless(text),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "no final newline": str.strip,
}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def read(nodes=NODES, edges=EDGES, label="label", split=None, **options):
    files = Files(file("nodes.csv", nodes), file("edges.csv", edges), **options)
    return read_graph(files, label, split)


def check(graph):
    assert graph.ids.tolist() == ["007", "NA", "b2", "b3", "b4", "b5"]
    assert graph.labels.tolist() == ["café", "NA", "café", "", "NA", "café"]
    assert graph.edges.tolist() == [[0, 1, 2, 5, 0], [1, 2, 2, 4, 1]]
    np.testing.assert_array_equal(choose_encoding(graph)[1].toarray(), MATRIX)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form):
    check(read(FORMS[form](NODES), FORMS[form](EDGES)))


@pytest.mark.parametrize(
    "edges",
    [
        headless(EDGES),
        "% comment\n" + headless(EDGES).replace(",", "   "),
        headless(EDGES).replace("\n", ",0.5\n"),
        ",0,1\n" + "".join(f"{n},{line}\n" for n, line in enumerate(headless(EDGES).split())),
        "follower,followed\n" + headless(EDGES),
        "weight,from,to\n" + "".join(f"1,{line}\n" for line in headless(EDGES).split()),
    ],
)
def test_edge_lists_with_any_header_or_none(edges):
    check(read(edges=edges))


def test_gzip_parquet_and_a_total_row():
    check(
        read_graph(
            Files(file("n.csv.gz", gzip.compress(NODES.encode())), file("e.txt", EDGES)), "label"
        )
    )
    table = pd.read_csv(
        "n.csv.gz", dtype={"id": str}, keep_default_na=False, na_values={"income": ""}
    )
    table.to_parquet("n.parquet")
    check(read_graph(Files(Path("n.parquet"), Path("e.txt")), "label"))
    check(read(NODES + "Total,22555,,,\n"))


@pytest.mark.parametrize("header", ["", "paper a b topic\n"])
def test_a_label_can_be_given_by_position(header):
    graph = read(header + "35 0 1 x\n40 1 0 y\n7 1 1 x\n", "35\t7\n", label="-1")
    assert (graph.ids.tolist(), graph.labels.tolist()) == (["35", "40", "7"], ["x", "y", "x"])
    assert choose_encoding(graph)[1].toarray().tolist() == [[0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("name", "content", "values"),
    [
        ("f.json", json.dumps({"b2": [5, 3, 3], "007": [5]}), [[0, 1], [0, 0], [1, 1]]),
        ("f.json", json.dumps({"b2": [0.5, 2], "007": [0, 1]}), [[0, 1], [0, 0], [0.5, 2]]),
        (
            "f.csv",
            "node_id,feature_id,value\nb2,a,0.5\nb2,b,2\n007,b,1\n",
            [[0, 1], [0, 0], [0.5, 2]],
        ),
        ("f.txt", "b2 a\nb2 b\n007 b\n007 b\n", [[0, 1], [0, 0], [1, 1]]),
    ],
)
def test_sparse_features(name, content, values):
    assert read(features=file(name, content)).features.values.toarray()[:3].tolist() == values


def test_gml_and_graphml_with_repeated_edges_and_no_features():
    graph = nx.MultiGraph([(0, 1), (0, 1), (1, 2)])
    nx.set_node_attributes(graph, dict(enumerate("xyx")), "kind")
    nx.write_graphml(graph, "g.graphml")
    file("g.gml", "\n".join(line for line in nx.generate_gml(graph) if "multigraph" not in line))
    for name in ("g.graphml", "g.gml"):
        loaded = read_graph(Files(Path(name)), "kind")
        assert (loaded.labels.tolist(), loaded.edges.shape) == (["x", "y", "x"], (2, 3))
        assert choose_encoding(loaded)[0].identities == ["0", "1", "2"]


def test_free_text_second_ids_and_constants_are_left_out_and_said_to_be():
    rows = (f"n{n},{n},{9000 + 7 * n},Person {n},1,{n * n},{'ab'[n % 2]}\n" for n in range(30))
    graph = read("id,row,user_id,name,one,views,label\n" + "".join(rows), "n0,n1\n")
    encoding, notes = choose_encoding(graph)[0], " ".join(graph.notes)
    assert (encoding.numbers, encoding.levels) == (["views"], {})
    assert all(text in notes for text in ("ids: user_id, row.", "text: name.", "constant: one."))


@pytest.mark.parametrize(
    ("nodes", "edges", "message"),
    [
        (
            NODES + "b2,1,x,true,a\n",
            EDGES,
            r"nodes.csv: the id column 'id' has 'b2' more than once",
        ),
        (
            NODES,
            EDGES + "b2,zed\n",
            r"edges.csv: 1 of 6 rows .* 'zed' in the column 'target'.*--drop-unknown",
        ),
        (NODES, "b9,b8\nb2,b3\nb3,b4\n", r"1 of 3 rows .* 'b9'"),
        ("id,other,label\n70,1,a\n71,2,b\n", "1,2\n", r"The column 'other' does match: pass --id"),
        (
            NODES.replace("950", "inf"),
            EDGES,
            r"nodes.csv: the column 'income' has the infinite value 'inf'",
        ),
        (NODES.replace("950", "#DIV/0!"), EDGES, r"'income' holds numbers, but also '#DIV/0!'"),
        (NODES + "b6,1\n", EDGES, r"1 of the rows do not have 5 cells, such as 'b6,1'"),
        (
            "id\tx\tlabel\na\t1,234\tp\nb\t950\tq\n",
            "a\tb\n",
            r"'x', '1,234' may have a decimal comma",
        ),
        (
            NODES.replace("label", "kind"),
            EDGES,
            r"no label column 'label'. Its columns are: id, income",
        ),
        (NODES, "a,b,c\nb2,b3,b4\n", r"which of the columns a, b, c .*--edge-columns"),
        ("", EDGES, "nodes.csv is empty"),
        (b"\x00\x01\x02PK\x00", EDGES, "not a text file"),
    ],
)
def test_real_ambiguity_names_the_file_the_column_and_an_example(nodes, edges, message):
    with pytest.raises(GnasError, match=message):
        choose_encoding(read(nodes, edges))


def test_unknown_nodes_are_dropped_on_request():
    graph = read(edges=EDGES + "b2,zed\n", drop_unknown=True)
    check(graph)
    assert "Dropped 1 rows of edges.csv that name unknown nodes." in graph.notes


def labelled(labels, split=None):
    rows = (f"n{n},{label},{split[n] if split else ''}\n" for n, label in enumerate(labels))
    return read("id,label,part\n" + "".join(rows), "n0,n1\n", split="part" if split else None)


def test_the_made_split_is_stratified_and_a_lone_member_trains():
    graph = labelled(["a"] * 50 + ["b"] * 10 + ["lone"] + [""] * 5)
    counts = make_targets(graph, 0).parts.groupby(graph.labels).value_counts().to_dict()
    assert [counts[label, part] for label in "ab" for part in ("train", "val", "test")] == [
        30,
        10,
        10,
        6,
        2,
        2,
    ]
    assert (counts["lone", "train"], counts["", ""]) == (1, 5)


def test_a_given_split_stands_and_its_test_labels_name_no_class():
    targets = make_targets(labelled("ababc", ["Train", "train", "valid", "", "TEST"]), 0)
    assert (targets.classes, targets.parts.tolist()) == (
        ["a", "b"],
        ["train", "train", "val", "", "test"],
    )
    with pytest.raises(GnasError, match="the split column 'part' has 'holdout'"):
        labelled("ab", ["train", "holdout"])


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a"] * 9, "'label' has only the class 'a'"),
        ([""] * 9, "no labels"),
        (range(99), "too few nodes a class"),
    ],
)
def test_labels_that_cannot_be_learned_are_refused(labels, message):
    with pytest.raises(GnasError, match=message):
        make_targets(labelled(labels), 0)
