from gnaslib.experiments.plan import Plan
from gnaslib.reporting.comparison import comparison
from gnaslib.reporting.labels import title
from gnaslib.reporting.scores import on_first_split
from gnaslib.reporting.table import Table


def build(plan: Plan) -> Table:
    heading = "Table 4. Semi-supervised accuracy on the public split"
    notes = [
        f"Each DeepGNAS model is a stage-two search over the blocks found on {title(plan.source)}."
    ]
    return comparison(plan, "public", heading, {"test": on_first_split}, notes)
