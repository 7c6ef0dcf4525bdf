"""The depth study's scores, which figure 4 and the audit share."""

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.scores import Score, clean_score, models_in


def depth_scores(plan: Plan) -> dict[str, dict[int, Score]]:
    """Test scores by family of models and by depth."""
    record, scores = plan.read(plan.depths()), dict[str, dict[int, Score]]()
    for model in models_in(record):
        family, _, depth = model.partition("@")
        scores.setdefault(family, {})[int(depth)] = clean_score(record, model)
    return scores
