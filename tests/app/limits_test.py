"""Input past a limit is refused by name, within 1 GiB of address space."""

import resource

from program import ProgramTest
from tflite_maker import INT8, Numbers, TfliteMaker

MILLION = 1_000_000
INPUT = "inputs: [{name: x, shape: [1, 4]}]\n"
OPERATORS = "limit of one million operators"


def field(number: int, *parts: bytes) -> bytes:
    """A Protobuf field of text or of a message."""
    body = b"".join(parts)
    return varint(number << 3 | 2) + varint(len(body)) + body


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def node(kind: bytes, *more: bytes, reads: tuple[bytes, ...] = (b"x",), to: bytes = b"y") -> bytes:
    return b"".join([*(field(1, name) for name in reads), field(2, to), field(4, kind), *more])


def tensor(name: bytes, *shape: int) -> bytes:
    axes = (field(1, b"\x08", varint(extent)) for extent in shape)
    return field(1, name) + field(2, field(1, b"\x08\x01", field(2, *axes)))


def model(nodes: bytes, *functions: bytes, inputs: tuple[bytes, ...] = (tensor(b"x", 4),)) -> bytes:
    graph = field(7, nodes, *(field(11, each) for each in inputs), field(12, field(1, b"y")))
    return graph + field(8, b"\x10\x11") + b"".join(field(25, each) for each in functions)


def function(name: bytes, *nodes: bytes) -> bytes:
    return b"".join([field(1, name), field(4, b"x"), field(5, b"y"), *(field(7, n) for n in nodes)])


class LimitTest(ProgramTest):
    def refused(self, words: list[str], message: str, status: int = 2, cap: int = 1 << 30) -> None:
        with self.subTest(words):
            result = self.cimsim(
                *words, status=status, timeout=600,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
            self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
            self.assertIn(message, result.stderr)

    def refused_workload(self, name: str, content: str | bytes, message: str) -> None:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        self.refused(["--workload", name], message)

    def refused_as_any_yaml(self, name: str, message: str) -> None:
        for words in (["--workload"], ["inspect", "--arch"], ["sweep"],
                      ["--workload", "small.yaml", "--mapping"]):
            self.refused([*words, name], message)

    def test_large_files(self) -> None:
        for name, size in (("a.yaml", 64 << 20), ("a.csv", 64 << 20), ("a.onnx", 2 << 30),
                           ("a.tflite", 2 << 30)):
            with open(self.folder / name, "wb") as file:
                file.truncate(size + 1)
        self.refused_as_any_yaml("a.yaml", "limit of 64 MiB")
        self.refused_as_any_yaml("/dev/zero", "limit of 64 MiB")
        self.refused(["--workload", "a.csv"], "limit of 64 MiB")
        self.refused(["dram", "--trace", "a.csv"], "limit of 64 MiB")
        self.refused(["--workload", "a.onnx"], "limit of 2 GiB")
        self.refused(["--workload", "a.tflite"], "limit of 2 GiB")

    def test_alias_bombs(self) -> None:
        for name, form in (("list", "[{0}, {0}, {0}]"), ("merge", "{{<<: {0}, a{1}: {0}}}")):
            lines = [f"k{n}: &k{n} " + form.format(f"*k{n - 1}", n) for n in range(1, 40)]
            self.write(f"{name}.yaml", "\n".join(["k0: &k0 {a: 1}", *lines]))
            self.refused_as_any_yaml(f"{name}.yaml", "aliases expand past the limit of 64 MiB")

    def test_nesting(self) -> None:
        self.write("brackets.yaml", "a: [it's, " + "[" * 60 * MILLION)
        self.refused_as_any_yaml("brackets.yaml", "limit of 64")
        self.refused_workload("dashes.yaml", "- " * 30 * MILLION, "limit of 64")
        self.refused_workload(
            "parentheses.yaml", INPUT + "ops: [{type: relu, repeat: " + "(" * MILLION + "}]",
            "limit of 64")
        branch = node(b"Relu")
        for _ in range(200):
            branch = node(b"If", field(5, field(1, b"then_branch"), field(6, field(1, branch))))
        self.refused_workload("branches.onnx", model(field(1, branch)), "limit of 64")

    def test_what_contains_itself(self) -> None:
        self.refused_workload(
            "blocks.yaml", INPUT + "blocks: {a: {ops: [{type: b}]}, b: {ops: [{type: a}]}}\n"
            "ops: [{type: a}]", "limit of 64 nested blocks")
        self.refused_workload(
            "calls.onnx", model(field(1, node(b"F")), function(b"F", node(b"F"))), "limit of 64")
        self.write("one.yaml", "extends: two.yaml")
        self.write("two.yaml", "extends: one.yaml")
        self.refused(["inspect", "--arch", "one.yaml"], "cannot extend itself")
        for number in range(70):
            self.write(f"chip{number}.yaml", f"extends: chip{number + 1}.yaml")
        self.refused(["inspect", "--arch", "chip0.yaml"], "limit of 64")

    def test_operators_by_expansion(self) -> None:
        self.refused_workload(
            "repeat.yaml", INPUT + "ops: [{type: relu, repeat: 1000000000000}]", OPERATORS)
        params = "params: {" + ", ".join(f"p{n}: {n}" for n in range(100)) + "}\n"
        for name, leaf in (("nested", "{type: relu}"), ("skipped", "{type: relu, if: p1 < 0}")):
            for suffix, argument in (("", "1"), ("-distinct", "i")):
                self.refused_workload(
                    f"{name}{suffix}.yaml", INPUT + params + "blocks:\n"
                    f"  a: {{params: {{n: 1}}, ops: [{leaf}]}}\n"
                    "  b: {params: {m: 1}, ops: [{type: a, repeat: 1000, n: i}]}\n"
                    f"ops: [{{type: b, repeat: 100000, m: {argument}}}]", OPERATORS)
        doubling = [function(b"F%d" % n, *[node(b"F%d" % (n + 1))] * 2) for n in range(40)]
        self.refused_workload("doubling.onnx", model(field(1, node(b"F0")), *doubling), OPERATORS)
        both_ways = field(5, field(1, b"direction"), field(4, b"bidirectional"))
        lstm = field(1, node(b"LSTM", both_ways, reads=(b"x", b"w", b"w")))
        inputs = (tensor(b"x", 50_000, 1, 1), tensor(b"w", 2, 4, 1))
        self.refused_workload("unrolled.onnx", model(lstm, inputs=inputs), OPERATORS)

    def test_operators_written_out(self) -> None:
        entry = "{name: a, type: relu}"
        count = MILLION + 1
        self.refused_workload("lines.yaml", INPUT + "ops:\n" + f"- {entry}\n" * count, OPERATORS)
        self.refused_workload("flow.yaml", INPUT + "ops: [" + f"{entry}," * count + "]", OPERATORS)
        self.refused_workload("rows.csv", "Layer,M,N,K\n" + "a,1,2,3\n" * count, OPERATORS)
        self.refused_workload("nodes.onnx", model(field(1, node(b"Relu")) * 10 * count), OPERATORS)

    def test_unrolled_loops(self) -> None:
        def loop(count: int, *nodes: bytes) -> bytes:
            value = field(5, field(1, b"value_int"), b"\x18" + varint(count))
            ends = [field(11, field(1, name)) for name in (b"i", b"c", b"x")]
            body = field(6, *nodes, *ends, field(12, field(1, b"c")), field(12, field(1, b"y")))
            return (field(1, node(b"Constant", value, reads=(), to=b"n"))
                    + field(1, node(b"Loop", field(5, field(1, b"body"), body),
                                    reads=(b"n", b"", b"x"))))

        same = field(1, node(b"Identity"))
        self.refused_workload("long.onnx", model(loop(1 << 40, same)), "limit of 50000")
        self.refused_workload("nested.onnx", model(loop(50_000, loop(50_000, loop(50_000, same)))),
                              "limit of 500,000 nodes")

    def test_tflite_parts_that_are_used_many_times(self) -> None:
        def refused(message: str) -> None:
            self.refused_workload("many.tflite", m.file(), message)

        m = TfliteMaker()
        x = m.tensor([1, 4])
        m.op(19, [x], [1, 4])
        m.operators *= 50_001
        refused("limit of 50,000 operators")
        m.operators = [{**m.operators[0], 1: Numbers("i", [x] * 100_000)}] * 1000
        refused("limit of 250,000 operands")
        m.tensors += [{**m.tensors[1], 3: b"n" * 200}] * 150_000
        m.codes, m.operators = [{0: 88}], [{1: Numbers("i", [x]),
                                            2: Numbers("i", list(range(1, 150_000)))}]
        refused("limit of 300,000 ONNX nodes")
        m.tensors[2][3] = b"n" * MILLION
        refused("limit of 32 MiB")
        m = TfliteMaker()
        m.tensor([1])
        m.stored([65536], INT8, bytes(65536))
        m.tensors += m.tensors[-1:] * 10_000
        m.op(2, list(range(10_000)), [1])
        refused("limit of 2^24")

    def test_rows_of_other_tools(self) -> None:
        self.refused_workload("rows.csv", "1,1,1,1,1,1,0,1\n" * 4 * MILLION, "limit of 250,000")
        for text, message in (("0 R\n" * 16 * MILLION, "limit of four million lines"),
                              ("0 0 0\n" * (4 * MILLION - 1) + "?\n", "t:4000000")):
            self.write("t", text)
            self.refused(["dram", "--trace", "t"], message)

    def test_long_lists_and_rows(self) -> None:
        self.write("flow.yaml", "[" + "1," * 10 * MILLION + "]")
        self.refused_as_any_yaml("flow.yaml", "limit of one million items")
        self.refused_workload("lines.yaml", "- 1\n" * 10 * MILLION, "limit of one million items")
        self.refused_workload("cells.csv", "1," * 30 * MILLION, "limit of 65,536 cells")

    def test_elements(self) -> None:
        huge = 1 << 32
        for name, text in (
                ("input", f"inputs: [{{name: x, shape: [{huge}, {huge}]}}]\nops: [{{type: relu}}]"),
                ("weights", INPUT + f"ops: [{{type: linear, out_features: {1 << 47}}}]"),
                ("result", INPUT + f"ops: [{{type: tile, copies: [{huge}, {huge}]}}]")):
            self.refused_workload(f"{name}.yaml", text, "limit of 2^48")
        self.refused_workload("row.csv", f"Layer,M,N,K\na,{huge},1,{huge}", "limit of 2^48")
        inputs = (tensor(b"x", huge, huge),)
        self.refused_workload("x.onnx", model(field(1, node(b"Relu")), inputs=inputs), "2^48")
        self.refused(["--workload", "small.yaml", "--batch", str(1 << 62)], "limit of 2^48")

    def test_cores_and_points(self) -> None:
        self.refused(["inspect", "--set", "core.count=65537"], "1 to 65536")
        sweep = ["sweep", "--workload", "small.yaml"]
        for ranges in (["fps=1..10000001"], ["fps=1..4000", "batch=1..4000"], ["fps=1..1e18"],
                       ["fps=1..1e10", "batch=1..1e10"]):
            self.refused([*sweep, *(f"--vary={each}" for each in ranges)], "limit of ten million")

    def test_commands(self) -> None:
        self.write("cells.yaml", "groups: [{ops: [conv, norm, act], tile: {c: 1, h: 1, w: 1}}]")
        for options in (["--inferences", "1000000001"], ["--inferences", "900000000"],
                        ["--param", "size=8000", "--mapping", "cells.yaml"],
                        ["--param", "size=7000", "--mapping", "cells.yaml"]):
            self.refused(["--workload", "small.yaml", *options], "more than 1000000000 commands")

    def test_a_legal_file_that_the_memory_cannot_hold_is_named(self) -> None:
        self.write("deep.yaml", INPUT + "ops: [{type: relu, repeat: 1000000}]")
        self.write("wide.yaml", "[" + "1," * 900_000 + "]")
        for option, name in (("--workload", "deep.yaml"), ("--arch", "wide.yaml")):
            self.refused(["inspect", option, name], f"{name}: out of memory", 1, cap=128 << 20)
