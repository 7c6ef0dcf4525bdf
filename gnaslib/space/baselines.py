"""A hand-built model, described without torch so that planning can cost it."""

from dataclasses import dataclass

from gnaslib.hashing import digest
from gnaslib.space.codes import chain, standard_architecture
from gnaslib.space.program import Extras, Program, lower

BASELINE_VERSION = 2  # raise it when a change to the hand-built models alters their results
CHAINS = {"gcnii": Extras(), "gcnii_variant": Extras(separate="initial")}


@dataclass(frozen=True)
class Baseline:
    """Each model reads the settings that apply to it."""

    model: str
    hidden: int = 64
    layers: int = 2
    dropout: float = 0.5
    alpha: float = 0.1  # appnp, gcnii
    lam: float = 0.5  # gcnii
    hops: int = 10  # appnp
    heads: int = 1  # gat's heads, or arma's stacks
    output_heads: int = 1  # gat
    drop_edge: float = 0.0  # jknet, incepgcn

    @property
    def depth(self) -> int:
        return self.layers

    @property
    def key(self) -> str:
        return digest(BASELINE_VERSION, vars(self))

    def lowered(self) -> Baseline | Program:
        """GCNII and its variant are chains of our `gcn` layers, so the engine runs them."""
        if self.model not in CHAINS:
            return self
        architecture = standard_architecture(chain("gcn"), self.dropout, self.alpha, self.layers)
        return lower(architecture, self.hidden, self.lam, extras=CHAINS[self.model])
