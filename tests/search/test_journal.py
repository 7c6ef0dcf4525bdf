import pytest

from gnaslib.errors import GnasError
from gnaslib.records import Record
from gnaslib.search.journal import open_journal

HEADER, ORIGIN = {"name": "a", "data": "1"}, {"hardware": "x"}


@pytest.fixture
def path(tmp_path):
    with open_journal(tmp_path / "a.jsonl", HEADER, ORIGIN) as journal:
        for step in range(3):
            journal.append({"step": step, "reward": 0.125})
    return journal.path


def steps(path, header=HEADER):
    with open_journal(path, header, ORIGIN) as journal:
        return [entry["step"] for entry in journal.entries]


def test_a_journal_cut_at_any_byte_loses_only_its_torn_line(path):
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with open_journal(path, HEADER, ORIGIN) as journal:
            journal.append({"step": 9})
        assert steps(path) == [*range(whole[:length].count(b"\n") - 2), 9]


@pytest.mark.parametrize("damage", [b'"reward":0.925', b'"rew', b"\xff\x00"])
def test_earlier_damage_names_the_file_and_line_and_is_left_as_it_is(path, damage):
    path.write_bytes(damaged := path.read_bytes().replace(b'"reward":0.125', damage, 1))
    with pytest.raises(GnasError, match=r"a\.jsonl is damaged at line 3"):
        steps(path)
    assert path.read_bytes() == damaged


def test_a_second_writer_is_refused(path):
    with open_journal(path, HEADER, ORIGIN), pytest.raises(GnasError, match="Another process"):
        steps(path)
    assert steps(path) == [0, 1, 2]


def test_other_data_is_refused(path):
    with pytest.raises(GnasError, match="begun with other data"):
        steps(path, HEADER | {"data": "2"})


def test_every_writers_origin_is_kept(path):
    with open_journal(path, HEADER, {"hardware": "y"}) as journal:
        journal.append({"step": 3})
        assert journal.origins == [ORIGIN, {"hardware": "y"}]


@pytest.mark.parametrize("read", [steps, Record.read])
def test_a_newer_format_is_refused(path, read):
    path.write_text('{"format":2}\nanything\n')
    with pytest.raises(GnasError, match=r"has format 2.*Upgrade gnas"):
        read(path)


@pytest.mark.parametrize(("cut", "message"), [(3, "damaged at line 3"), (11, "lost or gained")])
def test_a_truncated_record_is_refused(tmp_path, cut, message):
    Record(HEADER, [{"step": 0}, {"step": 1}]).write(path := tmp_path / "r.jsonl")
    path.write_bytes(path.read_bytes()[:-cut])
    with pytest.raises(GnasError, match=message):
        Record.read(path)
