"""One expensive result, named by everything that it depends on."""

from dataclasses import dataclass, field
from functools import cached_property

from gnaslib.data.catalog import lookup
from gnaslib.hashing import digest
from gnaslib.records import Json

# Raise it when a change of code alters results under equal settings: the arithmetic, the
# stopping rule, the agent, a split. Results under the old number are then left alone.
PROTOCOL_VERSION = 1


@dataclass(frozen=True, eq=False)
class Job:
    folder: str  # datasets, searches, evaluations or fits
    label: str
    dataset: str
    settings: Json = field(default_factory=dict)
    # By role: `data` is the dataset's record; `pool` and `search` are search logs.
    parents: dict[str, Job] = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        parents = {role: parent.name for role, parent in self.parents.items()}
        identity = lookup(self.dataset).identity
        return f"{self.label}-{digest(PROTOCOL_VERSION, identity, self.settings, parents)}"

    @property
    def path(self) -> str:
        """Within the preset's folder."""
        return f"{self.folder}/{self.name}.jsonl"

    def lineage(self) -> list[Job]:
        """This job, after all that it builds on."""
        return [job for parent in self.parents.values() for job in parent.lineage()] + [self]
