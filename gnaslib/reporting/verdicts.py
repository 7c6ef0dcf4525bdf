"""The statistical rule that turns evidence into a verdict."""

import math
from dataclasses import dataclass

from gnaslib.reporting.scores import SMALL_TEST_SET, Score

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided"
UNKNOWN = Score(math.nan, math.nan)
RULE = f"""\
Each claim needs some differences, in points of accuracy, to exceed a threshold. A difference
**supports** the claim if its 95% interval lies wholly above the threshold, and **contradicts** it
if wholly below. A claim **holds** if every difference supports it, **does not hold** if any
contradicts it, and is otherwise **undecided**, as it is when a dataset was not run.

A score's interval is Student's t over its runs. Where a split has under {SMALL_TEST_SET} test
nodes, the Agresti-Coull interval for that many is added in quadrature; on larger sets a verdict is
about that benchmark's own test nodes. Two scores' intervals also add in quadrature, and a quoted
figure counts as exact. Table 5's verdicts rest on split 0. Where DeepGNAS must beat several
rivals, the row shows the least favourable one. In tables 4 and 6, the paper's figure for a baseline
that we have not run can contradict a claim, but not support it. Nothing is corrected for multiple
comparisons.
"""


@dataclass(frozen=True)
class Evidence:
    where: str
    ours: str = "not run"
    rival: str = ""
    difference: Score = UNKNOWN

    def verdict(self, threshold: float) -> str:
        if self.difference.mean - self.difference.interval > threshold:
            return HOLDS
        return FAILS if self.difference.mean + self.difference.interval < threshold else UNDECIDED


@dataclass(frozen=True)
class Claim:
    title: str
    statement: str
    threshold: float
    evidence: list[list[Evidence]]  # a list for each row, with an item for each rival

    def rows(self) -> list[Evidence]:
        def favour(item: Evidence) -> tuple[int, float]:
            rank = (FAILS, UNDECIDED, HOLDS).index(item.verdict(self.threshold))
            return rank, item.difference.mean

        return [min(rivals, key=favour) for rivals in self.evidence]

    def verdict(self) -> str:
        verdicts = {row.verdict(self.threshold) for row in self.rows()}
        return FAILS if FAILS in verdicts else HOLDS if verdicts == {HOLDS} else UNDECIDED
