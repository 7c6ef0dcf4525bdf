from random import Random
from statistics import fmean

from gnaslib.search.evolution import Evolution
from gnaslib.search.strategy import RandomSearch
from gnaslib.space.spaces import Space


class Dials(Space):
    """Six amounts and a choice, and then up to three choices more."""

    max_length = 4

    def field_sizes(self, position):
        return (4,) if position else (7,) * 7

    def ordered(self, position):
        return (False,) if position else (True,) * 6 + (False,)


class Priced(Dials):
    def cost(self, code):
        return 3.0 ** code[0][6]


def reward(code):
    return code[1:].count((2,)) - sum(abs(value - 4) for value in code[0][:6])


def run(strategy):
    codes = []
    for step in range(strategy.budget):
        codes.append(code := strategy.ask(step))
        strategy.tell(step, code, reward(code) + Random(str(code)).gauss(0, 0.3))
    return codes


def test_it_beats_random_search_on_four_times_the_budget():
    ours, theirs = (
        fmean(max(map(reward, run(kind(Dials(), budget, seed)))) for seed in range(4))
        for kind, budget in ((Evolution, 80), (RandomSearch, 320))
    )
    assert ours > theirs + 2


def test_known_codes_come_first_and_every_code_is_valid_and_new():
    space, first = Dials(), [((0,) * 7,), ((1,) * 7, (3,))]
    codes = run(Evolution(space, 80, 0, first))
    assert codes[:2] == first and len(set(codes)) == len(codes)
    for code in codes:
        assert 1 <= len(code) <= 4
        for position, vector in enumerate(code):
            sizes = space.field_sizes(position)
            assert all(0 <= value < size for value, size in zip(vector, sizes, strict=True))


def test_asking_changes_nothing():
    strategy = Evolution(Dials(), 30, 0)
    run(strategy)
    assert [strategy.ask(step) for step in (31, 30, 31)][::2] == [strategy.ask(31)] * 2


def test_it_spends_less_where_cost_buys_nothing():
    def spent(space):
        runs = (run(Evolution(space, 60, seed, [((3,) * 7,)])) for seed in range(4))
        return sum(Priced().cost(code) for codes in runs for code in codes)

    assert spent(Priced()) < spent(Dials()) / 2
