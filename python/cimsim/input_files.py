"""Writes the dicts, models and arrays that stand for files."""

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .errors import InputError

#: The keys, in a file or among the options, whose value names a YAML file or a model.
DOCUMENT_KEYS = ("workload", "arch", "mapping", "extends", "scenario")
#: Those whose value names a file of samples.
ARRAY_KEYS = ("data", "labels", "calibration")
#: Those that name any file or folder. A key such as routing_trace counts by its last word.
_PATH_KEYS = (*DOCUMENT_KEYS, *ARRAY_KEYS, "trace", "out", "timeline", "vcd")


def is_torch_module(value: object) -> bool:
    """Whoever has a module has imported torch, which takes seconds."""
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


def is_path(key: object, value: object) -> bool:
    return isinstance(value, (str, os.PathLike)) and re.split("[._]", str(key))[-1] in _PATH_KEYS


def _from_current_folder(name: str | os.PathLike[str]) -> str:
    """What is no file may be a bundled name, such as "edge" beside a folder of results."""
    path = os.path.abspath(os.path.expanduser(name))
    is_own = any(os.path.isfile(path + ending) for ending in ("", "/config.json"))
    return path if is_own else str(name)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"a {type(value).__name__} cannot stand in a file of cimsim's")


class InputFiles:
    """Gives each file a folder of its own, since reports name a network or chip after its file."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._count = 0

    def new_folder(self) -> Path:
        self._count += 1
        folder = self.scratch / str(self._count)
        folder.mkdir()
        return folder

    def name_for(self, key: str, value: Any, example: Any = None, suffix: str = "") -> Any:
        """A file that holds `value`, with `suffix` in its name, or the value if it needs none."""
        if key == "workload" and is_torch_module(value):
            return self._export(value, example, suffix)
        if key == "workload" and example is not None:
            raise InputError("example is only for a workload that is a torch.nn.Module")
        if key in DOCUMENT_KEYS and isinstance(value, Mapping):
            return self._write_document(key, value, suffix)
        if key in ARRAY_KEYS and not isinstance(value, (str, os.PathLike)):
            return self._write_array(key + suffix, value)
        if key in DOCUMENT_KEYS and not isinstance(value, (str, os.PathLike)):
            raise InputError(f"{key} must be a name, a path or a dict, not {type(value).__name__}")
        return value

    def _write_document(self, key: str, document: Mapping[str, Any], suffix: str) -> Path:
        # Hugging Face's configurations are told from workloads by the file's ending.
        is_configuration = key == "workload" and "model_type" in document
        path = self.new_folder() / f"{key}{suffix}.{'json' if is_configuration else 'yaml'}"
        whole = document if key in ("workload", "mapping") else self._with_files(document)
        # JSON is YAML too.
        path.write_text(json.dumps(whole, indent=1, ensure_ascii=False, default=_plain),
                        encoding="utf-8")
        return path

    def _with_files(self, value: Any) -> Any:
        """A file's paths start from its own folder, but those of a dict from the current one."""
        if isinstance(value, (list, tuple)):
            return [self._with_files(item) for item in value]
        if not isinstance(value, Mapping):
            return value
        entries = {}
        for key, item in value.items():
            if key == "example" or item is None and key in _PATH_KEYS:
                continue
            if key in DOCUMENT_KEYS:
                item = self.name_for(key, item, value.get("example"))
            entries[key] = (_from_current_folder(item) if is_path(key, item)
                            else self._with_files(item))
        return entries

    def _write_array(self, name: str, samples: Any) -> Path:
        import numpy

        path = self.new_folder() / f"{name}.npy"
        on_host = samples.detach().cpu() if hasattr(samples, "detach") else samples
        numpy.save(path, numpy.asarray(on_host, order="C"), allow_pickle=False)
        return path

    def _export(self, module: Any, example: Any, suffix: str) -> Path:
        if example is None:
            raise InputError("a torch.nn.Module needs an input to trace, as in "
                             "example=torch.zeros(1, 3, 224, 224)")
        path = self.new_folder() / (re.sub(r"\W", "_", type(module).__name__) + f"{suffix}.onnx")
        # The exporter would leave every part in the mode of the whole.
        modes = [(part, part.training) for part in module.modules()]
        try:
            sys.modules["torch"].onnx.export(module.eval(), example, str(path))
        finally:
            for part, training in modes:
                part.training = training
        return path
