"""The conditional tables of a network: read from what a user writes, or from a joint table."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from exact_scmi.causal.dag import Dag, Node, Path
from exact_scmi.errors import InvalidInput, TooLarge, brief, call, unknown
from exact_scmi.probability import Distribution, Joint, as_law
from exact_scmi.probability.distribution import hashable
from exact_scmi.probability.variables import arguments

Cell: TypeAlias = tuple[Any, ...]
States: TypeAlias = Mapping[Node, tuple[Hashable, ...]]


class Table(NamedTuple):
    """A node's law for each tuple of its parents' states."""

    parents: Path
    rows: Mapping[Cell, Distribution]


def show_event(nodes: Iterable[Node], cell: Iterable[object]) -> str:
    return ", ".join(f"{node}={brief(state)}" for node, state in zip(nodes, cell, strict=True))


def check_state(states: States, node: Node, state: object) -> None:
    if not isinstance(state, Hashable) or state not in states[node]:  # == on an array is no bool.
        raise unknown(f"state of {node}:", state, states[node])


def read_tables(
    dag: Dag, given: Mapping[Any, Any], declared: Mapping[Any, Iterable[Hashable]], max_entries: int
) -> tuple[dict[Node, Table], dict[Node, tuple[Hashable, ...]]]:
    """Each node's table and states, parents first."""
    for name, argument in ("tables", given), ("states", declared):
        if not isinstance(argument, Mapping):
            raise InvalidInput(f"{name} must be a dict with nodes as keys; got {brief(argument)}")
        dag.listed(list(argument))
    tables: dict[Node, Table] = {}
    states: dict[Node, tuple[Hashable, ...]] = {}
    left = max_entries

    def afford(node: Node, entries: int) -> int:
        if entries > left:
            raise TooLarge(
                f"with {node} the tables pass {max_entries:,} entries; raise max_entries"
            )
        return left - entries

    for node in dag.topological:
        if node not in given:
            raise InvalidInput(f"there is no table for {brief(node)}")
        parents, source = _split(dag, node, given[node])
        afford(node, prod(len(states[parent]) for parent in parents))
        written = _rows(node, parents, source, states)
        left = afford(node, sum(len(law) for law in written.values() if isinstance(law, Mapping)))
        laws = {cell: as_law(law, _row_name(node, parents, cell)) for cell, law in written.items()}
        tables[node] = Table(parents, laws)
        # A state that is written with probability 0 is still a state: one may intervene to set it.
        named = tuple(dict.fromkeys(state for law in written.values() for state in law))
        states[node] = _declared_states(node, declared[node]) if node in declared else named
        for state in named if node in declared else ():
            check_state(states, node, state)
    return tables, states


def _declared_states(node: Node, states: object) -> tuple[Hashable, ...]:
    if isinstance(states, str) or not isinstance(states, Iterable):
        raise InvalidInput(f"the states of {brief(node)} must be a list; got {brief(states)}")
    return tuple(dict.fromkeys(map(hashable, states)))


def _split(dag: Dag, node: Node, table: Any) -> tuple[Path, Any]:
    """The parents in the order that a table takes them, and its rows or its function."""
    expected = dag.parents[node]
    try:
        if isinstance(table, Mapping):
            parents: Path = ()
            source: Any = {(): table}
        elif callable(table):
            parents = tuple(expected[place] for place in arguments(expected, table, None))
            source = table
        elif isinstance(table, tuple | list) and len(table) == 2:
            if isinstance(table[0], set | frozenset) and len(table[0]) > 1:
                raise InvalidInput("a set has no order, so list the parents")
            parents, source = dag.listed(table[0]), table[1]
        else:
            raise InvalidInput(f"got {brief(table)}")
        if set(parents) != set(expected):
            raise InvalidInput(f"it has the parents {brief(list(parents))}")
    except InvalidInput as error:
        raise InvalidInput(
            f"the table of {brief(node)} does not fit its parents in the graph, "
            f"{brief(list(expected))}: {str(error).partition(', with of=')[0]}. A table is a law, "
            "(parents, rows), (parents, function), or a function whose parameters are the parents"
        ) from None
    return parents, source


def _rows(node: Node, parents: Path, source: Any, states: States) -> dict[Cell, Any]:
    cells = list(product(*(states[parent] for parent in parents)))
    if callable(source):
        return {cell: call(str(node), source, *cell) for cell in cells}
    if not isinstance(source, Mapping):
        raise InvalidInput(f"the rows of {brief(node)} must be a dict; got {brief(source)}")
    known, rows = set(cells), {}
    for key, law in source.items():
        cell = (key,) if key not in known and not isinstance(key, tuple) else key
        if cell not in known:
            if len(cell) != len(parents):
                raise InvalidInput(
                    f"the row {brief(key)} of {brief(node)} must have one state for each of "
                    f"{brief(list(parents))}"
                )
            for parent, state in zip(parents, cell, strict=True):
                check_state(states, parent, state)
        if cell in rows:
            raise InvalidInput(f"{_row_name(node, parents, cell)} is given twice")
        rows[cell] = law
    for cell in cells:
        if cell not in rows:
            raise InvalidInput(f"{_row_name(node, parents, cell)} is missing")
    return {cell: rows[cell] for cell in cells}


def _row_name(node: Node, parents: Path, cell: Cell) -> str:
    if not parents:
        return f"the law of {node}"
    return f"the row of {node} for {show_event(parents, cell)}"


def tables_of_joint(dag: Dag, joint: Joint, project: bool) -> tuple[dict[Node, Table], States]:
    """Each node's conditional laws in a joint table, and the states that occur there."""
    if not isinstance(joint, Joint):
        raise InvalidInput(f"expected an xs.Joint, as Joint.from_counts gives; got {brief(joint)}")
    order = dag.topological
    states = {node: tuple(joint.law(node)) for node in order}
    tables = {}
    for place, node in enumerate(order):
        parents = dag.parents[node]
        others = [earlier for earlier in order[:place] if earlier not in parents]
        if others and not project and not joint.independent([node], others, list(parents)):
            raise InvalidInput(
                f"the table does not factorise over the graph: given its parents "
                f"{dag.show(parents)}, {node} still depends on {dag.show(others)}. Add the missing "
                "edge, or pass project=True to keep only each node's law given its parents"
            )
        parts = joint.split(list(parents), [node])
        for cell in product(*(states[parent] for parent in parents)):
            if cell not in parts:
                raise InvalidInput(
                    f"{show_event(parents, cell)} never occurs, so the table does not determine "
                    f"the law of {node} there"
                )
        tables[node] = Table(parents, {cell: part.law(node) for cell, part in parts.items()})
    return tables, states
