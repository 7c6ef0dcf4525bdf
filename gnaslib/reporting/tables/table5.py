from gnaslib.experiments.plan import Plan
from gnaslib.reporting.cells import SMALL_SETS
from gnaslib.reporting.comparison import Summaries, comparison
from gnaslib.reporting.scores import on_first_split, over_splits
from gnaslib.reporting.table import Table

NOTES = [
    "The paper calls its DeepGNAS figures validation accuracy, but quotes its baselines' test "
    "accuracy over ten splits.",
    "Searches and tuning ran on split 0, so only its test score is clean: the other splits test "
    "on nodes whose labels they mostly saw. The mean over splits has one run on each.",
    SMALL_SETS,
]


def build(plan: Plan) -> Table:
    summaries: Summaries = {"test, split 0": on_first_split, "test, over splits": over_splits}
    return comparison(plan, "full", "Table 5. Fully supervised accuracy", summaries, NOTES)
