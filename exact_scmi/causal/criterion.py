"""The adjustment criterion, and the reason why a set meets it or does not.

A path from the treatments X is *proper* if only its first node is in X. The causal nodes are those
on proper causal paths from X to the outcomes Y, less X; they, their descendants and X are
forbidden. Z meets the criterion if it holds no forbidden node and blocks every proper non-causal
path. That is d-separation in the *proper back-door graph*, which lacks the first edge of each
proper causal path (Shpitser, VanderWeele and Robins, "On the Validity of Covariate Adjustment for
Estimating Causal Effects"; van der Zander, Liśkiewicz and Textor).
"""

from dataclasses import dataclass

from exact_scmi.causal.dag import Dag, Node, Nodes, Path, neighbours, show_chain
from exact_scmi.causal.walks import separated, shortest_open_path


@dataclass(frozen=True, repr=False)
class Reason:
    """Why a set is valid or not. It prints as a sentence, and is true only if the set is valid.

    A set that is not valid has a witness: the `node` that is at fault, or the `path` left open.
    """

    valid: bool
    sentence: str
    node: Node | None = None
    path: Path | None = None

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return self.sentence

    def __repr__(self) -> str:
        return f"<Reason: {self.sentence}>"


class Criterion:
    """The criterion for one graph, treatment and outcome. It treats latent nodes as any other."""

    def __init__(self, dag: Dag, xs: Nodes, ys: Nodes) -> None:
        self.dag, self.xs, self.ys = dag, xs, ys
        self.affected = dag.descendants(xs)
        self.causal = dag.ancestors(ys, avoiding=xs) & self.affected
        self.forbidden = dag.descendants(self.causal) | xs
        self.backdoor = dag.without_edges(xs, self.causal)

    def o_set(self) -> Nodes:
        """The parents of the causal nodes, less the forbidden nodes."""
        return frozenset(neighbours(self.dag.parents, self.causal)) - self.forbidden

    def holds(self, zs: Nodes) -> bool:
        return (
            zs.isdisjoint(self.forbidden)
            and zs.isdisjoint(self.ys)
            and separated(self.backdoor, self.xs, self.ys, zs)
        )

    def open_path(self, zs: Nodes) -> Path | None:
        """A proper non-causal path left open by a set that holds no forbidden node."""
        return shortest_open_path(self.backdoor, self.xs, self.ys, zs)

    def why(self, zs: Nodes) -> Reason:
        dag = self.dag
        if banned := (zs & self.forbidden) | (zs & self.ys):
            node = dag.ordered(banned)[0]
            return self.refusal(zs, self.why_forbidden(node), node=node)
        if path := self.open_path(zs):
            cause = f"it leaves the non-causal path {dag.show_path(path)} open"
            return self.refusal(zs, cause + self._openers(path, zs), path=path)
        return Reason(
            True,
            f"{dag.show(zs)} is valid: it holds no forbidden node, and every non-causal path "
            f"from {self.name(self.xs)} to {self.name(self.ys)} is blocked.",
        )

    def refusal(
        self, zs: Nodes, cause: str, node: Node | None = None, path: Path | None = None
    ) -> Reason:
        return Reason(False, f"{self.dag.show(zs)} is not valid: {cause}.", node, path)

    def why_forbidden(self, node: Node) -> str:
        if node in self.xs or node in self.ys:
            return f"{node} is the {'treatment' if node in self.xs else 'outcome'} itself"
        descent = self._route(self.causal, frozenset([node]))
        top = frozenset(descent[:1])
        causal_path = self._route(self.xs, top) + self._route(top, self.ys, self.xs)[1:]
        place = f"lies on the causal path {show_chain(causal_path)}"
        if node in self.causal:
            return f"{node} is forbidden, because it {place}"
        return f"{node} is forbidden, because it descends from {descent[0]}, which {place}"

    def name(self, nodes: Nodes) -> str:
        return str(*nodes) if len(nodes) == 1 else self.dag.show(nodes)

    def _openers(self, path: Path, zs: Nodes) -> str:
        clauses = []
        for collider in self.dag.colliders(path):
            opener = self._route(frozenset([collider]), zs)[-1]
            clauses.append(
                f"the collider {collider}"
                if opener == collider
                else f"{opener}, which descends from the collider {collider}"
            )
        return f", since it holds {' and '.join(clauses)}" if clauses else ""

    def _route(self, sources: Nodes, targets: Nodes, avoiding: Nodes = frozenset()) -> Path:
        path = self.dag.directed_path(sources, targets, avoiding)
        assert path is not None
        return path
