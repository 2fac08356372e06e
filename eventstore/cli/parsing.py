"""Where this command line departs from Typer's defaults."""

from copy import copy
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption


class _PlainFlags:
    def get_params(self, ctx: Any) -> list[Any]:
        """A flag takes no value, so the help must not show `<bool>` after it."""
        params: list[Any] = super().get_params(ctx)  # type: ignore[misc]
        for param in params:
            if isinstance(param, TyperOption) and param.is_flag:
                param.metavar = ""
        return params


class Group(_PlainFlags, TyperGroup):
    pass


class Command(_PlainFlags, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse two values for an option that takes one. Typer would silently keep the last."""
        repeatable = copy(self)
        repeatable.params = list(map(copy, self.params))
        single = [
            option
            for option in repeatable.params
            if isinstance(option, TyperOption) and not (option.is_flag or option.multiple)
        ]
        for option in single:
            option.multiple = True
        given, *_ = repeatable.make_parser(ctx).parse_args(list(args))
        for option in single:
            if len(set(given.get(option.name or "", ()))) > 1:
                raise typer.BadParameter("It takes one value, and was given several.", ctx, option)
        return super().parse_args(ctx, args)
