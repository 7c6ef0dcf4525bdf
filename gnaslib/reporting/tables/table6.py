from gnaslib.experiments.plan import Plan
from gnaslib.reporting.comparison import comparison
from gnaslib.reporting.labels import title
from gnaslib.reporting.scores import over_splits
from gnaslib.reporting.table import Table


def build(plan: Plan) -> Table:
    notes = [
        f"DeepGNAS is table 5's winner on {title(plan.source)}, with no new search, so it has no "
        "validation score from one. Each run draws its own validation and test nodes.",
        "The paper's ± is its own measure of spread, not an interval.",
    ]
    heading = "Table 6. Accuracy of a transferred architecture"
    return comparison(plan, "random", heading, {"test": over_splits}, notes)
