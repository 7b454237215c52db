"""Every operation, in the order of the spec's clauses.

A module, or each module of a folder, declares its operations as `OPERATIONS`.
"""

from importlib import import_module
from pkgutil import walk_packages
from types import MappingProxyType
from typing import Final

from choquet_ref.oracle.catalogue.measures.tables import with_table_orders

_MODULES: Final = [import_module(found.name) for found in walk_packages(__path__, f"{__name__}.")]

OPERATIONS: Final = MappingProxyType(
    {
        operation.name: with_table_orders(operation)
        for operation in sorted(
            (operation for module in _MODULES for operation in vars(module).get("OPERATIONS", ())),
            key=lambda operation: tuple(map(int, operation.clause.split("."))),
        )
    }
)
HABITS: Final = MappingProxyType(
    {habit.name: habit for operation in OPERATIONS.values() for habit in operation.habits}
)
CONVENTIONS: Final = tuple(sorted(name for name, h in HABITS.items() if h.is_convention))
