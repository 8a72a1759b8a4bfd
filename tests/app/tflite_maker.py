"""Writes TFLite files. A table is a dict by the numbers of its fields in TFLite's schema."""

import math
import struct
from typing import Any

Table = dict[int, Any]
FLOAT32, INT32, INT16, INT8 = 0, 2, 7, 9
WIDTHS = {FLOAT32: 4, INT32: 4, INT16: 2, INT8: 1}


class Numbers:
    """A vector whose elements have this format of `struct`."""

    def __init__(self, form: str, values: list[int] | list[float]) -> None:
        self.packed = struct.pack(f"<I{len(values)}{form}", len(values), *values)


def flat_buffer(root: Table) -> bytes:
    """Values are int, float, bytes, Numbers, tables or lists of tables. Each is written once."""
    data = bytearray(b"\0\0\0\0TFL3")
    pending: list[tuple[int, Any]] = [(0, root)]
    while pending:
        level, pending, written = pending, [], {}
        for slot, value in level:
            if id(value) not in written:
                written[id(value)] = append(data, value, pending)
            struct.pack_into("<I", data, slot, written[id(value)] - slot)
    return bytes(data + b"\0" * 4)


def append(data: bytearray, value: Any, pending: list[tuple[int, Any]]) -> int:
    data += b"\0" * (-len(data) % 4)
    start = len(data)
    if isinstance(value, Numbers):
        data += value.packed
    elif isinstance(value, bytes):
        data += struct.pack("<I", len(value)) + value + b"\0"
    elif isinstance(value, list):
        data += struct.pack("<I", len(value)) + b"\0" * 4 * len(value)
        pending += [(start + 4 + 4 * at, item) for at, item in enumerate(value)]
    else:
        places = {field: 4 + 4 * at for at, field in enumerate(value)}
        slots = [places.get(field, 0) for field in range(max(value, default=0) // 2 * 2 + 2)]
        data += struct.pack(f"<{len(slots) + 2}H", 2 * len(slots) + 4, 4 + 4 * len(value), *slots)
        data += struct.pack("<i", len(data) - start)
        start = len(data) - 4
        for item in value.values():
            if isinstance(item, (int, float)):
                data += struct.pack("<i" if isinstance(item, int) else "<f", item)
            else:
                pending.append((len(data), item))
                data += b"\0" * 4
    return start


class TfliteMaker:
    """Its first tensor is the input, and its last the output."""

    def __init__(self, activations: int = FLOAT32) -> None:
        self.activations = activations
        self.tensors: list[Table] = []
        self.buffers: list[Table] = [{}]
        self.codes: list[Table] = []
        self.operators: list[Table] = []

    def tensor(self, shape: list[int], kind: int | None = None, scales: int = 1) -> int:
        kind = self.activations if kind is None else kind
        self.tensors.append({0: Numbers("i", shape), 1: kind, 3: b"t%d" % len(self.tensors)})
        if kind in (INT8, INT16):
            self.tensors[-1][4] = {2: Numbers("f", [0.5] * scales), 3: Numbers("q", [0] * scales),
                                   6: shape.index(scales) if scales > 1 else 0}
        return len(self.tensors) - 1

    def stored(self, shape: list[int], kind: int, data: bytes, scales: int = 1) -> int:
        self.buffers.append({0: data})
        index = self.tensor(shape, kind, scales)
        self.tensors[index][2] = len(self.buffers) - 1
        return index

    def weights(self, shape: list[int], scales: int = 1) -> int:
        kind = FLOAT32 if self.activations == FLOAT32 else INT8
        return self.stored(shape, kind, b"\x3c" * math.prod(shape) * WIDTHS[kind], scales)

    def bias(self, count: int) -> int:
        kind = FLOAT32 if self.activations == FLOAT32 else INT32
        return self.stored([count], kind, b"\x01\0\0\0" * count)

    def integers(self, shape: list[int], values: list[int]) -> int:
        return self.stored(shape, INT32, struct.pack(f"<{len(values)}i", *values))

    def op(self, code: int | bytes, inputs: list[int], shape: list[int], *options: float) -> int:
        """`code` is a built-in operator's number, or a custom one's name."""
        self.codes.append({0: code} if isinstance(code, int) else {0: 32, 1: code})
        result = self.tensor(shape)
        self.operators.append({0: len(self.codes) - 1, 1: Numbers("i", inputs),
                               2: Numbers("i", [result]), 4: dict(enumerate(options))})
        return result

    def file(self) -> bytes:
        graph = {0: self.tensors, 1: Numbers("i", [0]), 2: Numbers("i", [len(self.tensors) - 1]),
                 3: self.operators}
        return flat_buffer({0: 3, 1: self.codes, 2: [graph], 4: self.buffers})
