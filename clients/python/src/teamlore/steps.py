"""Defining a call once for both clients: as steps that say what to send, which each client takes in its own way."""

import functools
import inspect
from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass
from types import MethodType
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Protocol, TypeVar, overload

from teamlore.errors import UnknownKeyword

T = TypeVar("T")
P = ParamSpec("P")


@dataclass(frozen=True)
class Post:
    """It is answered with the response, or with the error that sending it raised."""

    path: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Pause:
    seconds: float


Steps = Generator[Post | Pause, Any, T]


class _Blocking(Protocol):
    @property
    def _is_async(self) -> Literal[False]: ...


class _Awaiting(Protocol):
    @property
    def _is_async(self) -> Literal[True]: ...


class operation(Generic[P, T]):
    """Makes steps a plain method of `Teamlore`, and an `async` one of `AsyncTeamlore`."""

    def __init__(self, define: Callable[Concatenate[Any, P], Steps[T]]) -> None:
        signature = inspect.signature(define)
        takes_any = any(each.kind == each.VAR_KEYWORD for each in signature.parameters.values())

        def steps(client: Any, /, *arguments: Any, **keywords: Any) -> Steps[T]:
            if not takes_any and (unknown := keywords.keys() - signature.parameters.keys()):
                raise UnknownKeyword(define.__name__, min(unknown), list(signature.parameters)[1:])
            try:
                return (yield from define(client, *arguments, **keywords))
            except UnknownKeyword as error:
                raise UnknownKeyword(define.__name__, error.keyword, error.known) from None

        @functools.wraps(define)
        def blocking(client: Any, /, *arguments: Any, **keywords: Any) -> Any:
            return client._take(steps(client, *arguments, **keywords))

        @functools.wraps(define)
        async def awaiting(client: Any, /, *arguments: Any, **keywords: Any) -> Any:
            return await client._take(steps(client, *arguments, **keywords))

        self._blocking, self._awaiting = blocking, awaiting

    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    @overload
    def __get__(self, client: _Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: _Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: Any) -> Any:
        function = self._awaiting if getattr(owner, "_is_async", False) else self._blocking
        return function if client is None else MethodType(function, client)
