"""JSON values that cannot change after the guards have seen them."""

from collections.abc import Mapping
from typing import Any, NoReturn

from apexe.core.errors import InvalidCall

MAX_NESTING = 64


def _refuse(*_args: object, **_kwargs: object) -> NoReturn:
    raise TypeError("a call's arguments cannot be changed; use call.replace(args=...)")


# Subclasses, so that they still compare, serialise and validate as the JSON they hold.
class FrozenDict(dict[str, Any]):
    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class FrozenList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def freeze(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str | int | float | FrozenDict | FrozenList | None):
        return value
    if depth >= MAX_NESTING:
        raise InvalidCall(f"the arguments are nested more than {MAX_NESTING} deep")
    if isinstance(value, list | tuple):
        return FrozenList([freeze(item, depth + 1) for item in value])
    if isinstance(value, Mapping):
        return FrozenDict({key: freeze(item, depth + 1) for key, item in value.items()})
    return value
