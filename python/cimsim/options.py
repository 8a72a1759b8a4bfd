"""Turns keywords into the words of a command line. The program checks them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .errors import InputError
from .input_files import ARRAY_KEYS, DOCUMENT_KEYS, InputFiles, is_path, is_torch_module

#: A list for one of these is one value with commas. For any other it repeats the option.
_JOINED = ("outputs", "ideal", "pareto", "together")
#: With these the program would not give the tables that the package reads.
_REFUSED = ("format", "table", "help", "dry_run", "shard", "slurm")
#: These take no "no".
_SWITCHES = ("merge", "timings")


def _is_list(value: object) -> bool:
    return (isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))
            and getattr(value, "ndim", 1) > 0)


def _text(value: Any) -> str:
    if _is_list(value):
        return "[" + ",".join(map(_text, value)) + "]"
    plain = value.item() if hasattr(value, "item") else value
    return str(plain).lower() if isinstance(plain, bool) else str(plain)


def _value_text(key: str, value: Any) -> str:
    if is_path(key, value):
        return os.path.expanduser(os.fsdecode(value))  # as a shell would
    is_shape = key.partition(".")[0] == "input" and _is_list(value)
    return "x".join(map(_text, value)) if is_shape else _text(value)


def _dotted(values: Mapping[str, Any], are_globs: bool = False) -> Iterator[tuple[str, Any]]:
    """{"sram": {"size": 1}} gives ("sram.size", 1). An override has a colon after its glob."""
    for key, value in values.items():
        if isinstance(value, Mapping):
            for inner, item in _dotted(value, are_globs=key == "override"):
                yield f"{key}{':' if are_globs else '.'}{inner}", item
        elif value is not None:
            yield key, value


def _one_of_several(key: str, value: Any) -> str:
    text = "+".join(value) if key == "ideal" and _is_list(value) else _value_text(key, value)
    if "," in text and not text.startswith("["):
        raise InputError(f"vary: a comma would cut the value {text!r} of {key} in two")
    return text


def _varied(key: str, values: Any, files: InputFiles, example: Any) -> str:
    if not _is_list(values):
        return _value_text(key, values)
    # Without a number, the networks would have one name, and so one Pareto front.
    names = (files.name_for(key, value, example if is_torch_module(value) else None, f"_{number}")
             for number, value in enumerate(values))
    return ",".join(_one_of_several(key, name) for name in names)


def _values(name: str, value: Any, files: InputFiles, example: Any) -> list[str]:
    """One for each time that the option is given."""
    if name in DOCUMENT_KEYS + ARRAY_KEYS:
        return [_value_text(name, files.name_for(name, value, example))]
    if name == "vary" and isinstance(value, Mapping):
        return [f"{key}={_varied(key, item, files, example)}" for key, item in _dotted(value)]
    if isinstance(value, Mapping):
        return [f"{key}={_value_text(f'{name}.{key}', item)}"
                for key, item in _dotted(value, are_globs=name == "override")]
    if not _is_list(value):
        return [_value_text(name, value)]
    items = list(value)
    if name not in _JOINED:
        return [_text(item) for item in items]
    lists = items if all(map(_is_list, items)) else [items]
    return [",".join(map(_text, each)) for each in lists]


def option_words(options: Mapping[str, Any], files: InputFiles) -> list[str]:
    words = []
    for keyword, value in options.items():
        name = keyword.rstrip("_")  # `from` is a word of Python's
        if value is None or name == "example" or value is False and name in _SWITCHES + _REFUSED:
            continue
        option = "--" + name.replace("_", "-")
        if name in _REFUSED:
            raise InputError(f"{option} is only for the command line")
        for text in _values(name, value, files, options.get("example")):
            # After a bare "=", the next word would be taken for the value.
            words += [f"{option}={text}"] if text else [option, ""]
    return words
