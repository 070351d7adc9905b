"""What rankers and forecasters share: names, fresh copies, and a check of their scores."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

from earlyrev.errors import EarlyrevError

Model = TypeVar("Model")


class Registry(dict[str, Any]):
    """The models of one task, by name. An entry is a function, or a class to make the model from.

    `published` are the paper's, in its order. `fits` tells a model from anything else, and `kind`
    says in words what a model is.
    """

    def __init__(self, published: tuple[str, ...], fits: Callable[[Any], bool], kind: str) -> None:
        super().__init__()
        self.published, self.fits, self.kind = published, fits, kind

    def __repr__(self) -> str:
        return f"Registry({', '.join(self.names())})"

    def register(self, name: str) -> Callable[[Model], Model]:
        """A decorator that enters a model under `name`."""
        if not isinstance(name, str):
            raise EarlyrevError('Give the decorator a name, as in ("mine").')

        def enter(model: Model) -> Model:
            self[name.lower()] = model
            return model

        return enter

    def names(self) -> tuple[str, ...]:
        """Every name: the paper's, ours, and any of your own."""
        # Our models enter themselves as a reader's would, and no paper depends on them.
        import_module("earlyrev.ours")
        return tuple(dict.fromkeys([*self.published, *self]))

    def known(self, name: str) -> str:
        """The registered spelling of `name`."""
        if name.lower() not in self and name.lower() not in self.names():
            raise EarlyrevError(
                f"There is no model {name!r}. Choose from {', '.join(self.names())}."
            )
        return name.lower()

    def make(self, model: Any) -> Any:
        """The model that a name or a class stands for. Any other model is returned as it is."""
        made = self[self.known(model)] if isinstance(model, str) else model
        made = made() if isinstance(made, type) else made
        if not self.fits(made):
            raise EarlyrevError(f"A model must be a name or {self.kind}, not {model!r}.")
        return made

    def choose(self, models: Any) -> dict[str, Any]:
        """Models by label, from a mapping of labels, a list, or one model or name."""
        if isinstance(models, Mapping):
            chosen = dict(models)
        else:
            several = isinstance(models, Iterable) and not isinstance(models, str)
            listed = list(models) if several else [models]
            chosen = {label(model): model for model in listed}
            if len(chosen) < len(listed):
                raise EarlyrevError('Two models have one name. Label them, as in {"mine": model}.')
        if not chosen:
            raise EarlyrevError("Give at least one model.")
        return {str(name): self.make(model) for name, model in chosen.items()}


def label(model: Any) -> str:
    """What a table or a message calls a model that was given no label."""
    if isinstance(model, str):
        return model.lower()
    return getattr(model, "__name__", type(model).__name__).lower()


def as_call(model: Any) -> str:
    """A model's class with the arguments that its constructor stored, and nothing it learnt."""
    given = [name for name in inspect.signature(type(model)).parameters if name in vars(model)]
    settings = (f"{name}={reprlib.repr(vars(model)[name])}" for name in given)
    return f"{type(model).__name__}({', '.join(settings)})"


def fresh(model: Model) -> Model:
    """A copy that shares nothing, so that what one fold, cut or slot learns reaches no other."""
    try:
        return deepcopy(model)
    except TypeError as error:
        raise EarlyrevError(
            f"The model {label(model)!r} cannot be copied ({error}). Every fold, cut or slot gets "
            "a copy of its own, so let the constructor store settings only."
        ) from error


def checked(scores: Any, model: Any, count: int, things: str) -> np.ndarray:
    """A model's `scores` as doubles, if there is a finite one for each of `count` `things`."""
    try:
        values = np.array(scores, np.float64)
    except (TypeError, ValueError):
        fault = "something other than an array of numbers"
    else:
        if scores is None or values.shape != (count,):
            fault = "None" if scores is None else f"an array of shape {values.shape}"
        elif np.isfinite(values).all():
            return values
        else:
            fault = f"NaN or infinity to {np.count_nonzero(~np.isfinite(values)):,} of them"
    raise EarlyrevError(
        f"The model {label(model)!r} must give one finite score to each of {count:,} {things}, "
        f"and gave {fault}."
    )
