"""A variant: a method and its options, under the label that tables show."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from choquet_ref._core.checks import InputError, require, sequence
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.classifiers.formats.functions import ROLES
from choquet_ref.classifiers.methods import FLAGS, checked_method, option_names
from choquet_ref.datasets.notes import naming
from choquet_ref.variants.names import reasoning_tnorm

Variants: TypeAlias = Sequence[Any] | Mapping[str, Mapping[str, Any]]
"""Texts such as "method=card integral=sugeno", or for each label a `method` and its options."""


@dataclass(frozen=True)
class Variant:
    label: str
    method: str
    options: Mapping[str, Any] = field(default_factory=dict)


def variants_of(given: Variants, default: str | None = None) -> list[Variant]:
    """`default` is the method of a variant that names none, in place of `fit`'s."""
    if isinstance(given, Mapping):
        require(
            all(isinstance(options, Mapping) for options in given.values()),
            "variants must map each label to its options, as in {'mine': {'method': 'card'}}",
        )
        return [_checked(str(label), dict(own), default) for label, own in given.items()]
    texts = sequence("variants", given)
    return [t if isinstance(t, Variant) else parsed_variant(t, default=default) for t in texts]


def parsed_variant(
    text: str, function_of: Callable[[str], Any] = str, default: str | None = None
) -> Variant:
    """From "method=max labels=5", "max labels=5" or "--method max --labels 5"."""
    require(isinstance(text, str), f"a variant must be text, not {text!r}")
    settings = _settings(text)
    require(
        len(dict(settings)) == len(settings) > 0 and all(value for _, value in settings),
        "a variant sets each option at most once, as in 'tnorm=minimum integral=sugeno'; "
        f"not {text!r}",
    )
    options = {name: _value(text, name, value) for name, value in settings}
    options |= {role: function_of(str(options[role])) for role in ROLES if role in options}
    return _checked(options.pop("name", " ".join(text.split())), options, default)


def with_option(variants: Sequence[Variant], name: str, value: Any) -> list[Variant]:
    """The option goes to each variant that takes it, and has no value of its own for it."""
    takers = [variant for variant in variants if name in option_names(variant.method)]
    require(takers, f"no variant takes --{name}")
    return [replace(v, options={name: value, **v.options}) if v in takers else v for v in variants]


def _settings(text: str) -> list[tuple[str, str]]:
    try:
        words = iter(shlex.split(text))
    except ValueError as error:
        raise InputError(f"the variant {text!r} cannot be split into words: {error}") from None
    settings = []
    for word in words:
        name, equals, value = word.partition("=")
        if not equals:
            name, value = (word, next(words, "")) if word.startswith("--") else ("method", word)
        settings.append((name.lstrip("-").replace("-", "_"), value))
    return settings


def _value(variant: str, name: str, text: str) -> Any:
    parse, placeholder, _ = FLAGS.get(name, (str, "", ""))
    with suppress(ValueError, KeyError):
        return {"true": True, "false": False}[text.lower()] if parse is bool else parse(text)
    form = f"{name}={placeholder or 'true'}"
    raise InputError(f"in the variant {variant!r}: {form} cannot take {text!r}")


def _checked(label: str, options: dict[str, Any], default: str | None) -> Variant:
    """A bad name is refused now, and not an hour into the run."""
    with naming(f"in the variant {label!r}"):
        method = checked_method(options.pop("method", default), options)
        array_integral(options.get("integral", "choquet"))
        reasoning_tnorm(options.get("tnorm", "product"))
    return Variant(label, method, options)
