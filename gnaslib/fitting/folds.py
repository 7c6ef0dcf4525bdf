"""The tasks on which finalists are retrained. None holds a test label."""

from dataclasses import replace

import numpy as np

from gnaslib.data.graph import Labelled, Task

FOLDS = 5


def folds_of(task: Task, seed: int) -> list[Task]:
    """Training and validation nodes, dealt out class by class. Each part validates once."""
    rows, labels = map(np.concatenate, zip(task.train, task.val, strict=True))
    dealt = np.lexsort((np.random.RandomState(seed % 2**32).rand(len(rows)), labels))
    parts = np.argsort(dealt) % FOLDS

    def among(chosen: np.ndarray) -> Labelled:
        return Labelled(rows[chosen], labels[chosen])

    return [
        replace(task, train=among(parts != part), val=among(parts == part))
        for part in np.unique(parts)
    ]
