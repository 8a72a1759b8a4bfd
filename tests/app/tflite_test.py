"""TFLite files, as a user runs them."""

import numpy
from onnx import TensorProto, helper, numpy_helper

from program import ProgramTest
from tflite_maker import FLOAT32, INT8, INT16, TfliteMaker

ADD, CONV, DEPTHWISE, FULLY_CONNECTED, MAX_POOL, SOFTMAX, PAD, MEAN = 0, 3, 4, 9, 17, 25, 34, 40
TRANSPOSE_CONV = 67
SAME, VALID, RELU, RELU6 = 0, 1, 1, 3
# A padded conv, a residual block of a depthwise and a pointwise conv, pools, and a classifier.
MACS = 16 * 16 * 8 * (27 + 9 + 8) + 8 * 10
WEIGHTS = 8 * (27 + 9 + 8) + 8 * 10


def small_tflite(activations: int) -> TfliteMaker:
    m = TfliteMaker(activations)
    image = [1, 16, 16, 8]
    x = m.op(PAD, [m.tensor([1, 32, 32, 3]), m.integers([4, 2], [0, 0, 1, 1, 1, 1, 0, 0])],
             [1, 34, 34, 3])
    x = m.op(CONV, [x, m.weights([8, 3, 3, 3], 8), m.bias(8)], image, VALID, 2, 2, RELU6)
    y = m.op(DEPTHWISE, [x, m.weights([1, 3, 3, 8], 8), m.bias(8)], image, SAME, 1, 1, 1, RELU)
    y = m.op(CONV, [y, m.weights([8, 1, 1, 8]), m.bias(8)], image, SAME, 1, 1)
    y = m.op(MAX_POOL, [m.op(ADD, [x, y], image, RELU)], [1, 8, 8, 8], VALID, 2, 2, 2, 2)
    y = m.op(MEAN, [y, m.integers([2], [1, 2])], [1, 8])
    y = m.op(FULLY_CONNECTED, [y, m.weights([10, 8]), m.bias(10)], [1, 10])
    m.op(SOFTMAX, [y], [1, 10], 1.0)
    return m


def small_onnx() -> bytes:
    shapes = {"w1": [8, 3, 3, 3], "w2": [8, 1, 3, 3], "w3": [8, 8, 1, 1], "w4": [10, 8],
              "b1": [8], "b2": [8], "b3": [8], "b4": [10]}
    stored = [numpy_helper.from_array(numpy.ones(shape, numpy.float32), name)
              for name, shape in shapes.items()]
    node = helper.make_node
    nodes = [node("Conv", ["x", "w1", "b1"], ["a"], pads=[1] * 4, strides=[2, 2]),
             node("Clip", ["a"], ["b"], min=0.0, max=6.0),
             node("Conv", ["b", "w2", "b2"], ["c"], pads=[1] * 4, group=8),
             node("Relu", ["c"], ["d"]), node("Conv", ["d", "w3", "b3"], ["e"]),
             node("Add", ["b", "e"], ["f"]), node("Relu", ["f"], ["g"]),
             node("MaxPool", ["g"], ["h"], kernel_shape=[2, 2], strides=[2, 2]),
             node("GlobalAveragePool", ["h"], ["i"]), node("Flatten", ["i"], ["j"]),
             node("Gemm", ["j", "w4", "b4"], ["k"], transB=1), node("Softmax", ["k"], ["y"])]
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)]
            for name, shape in (("x", [1, 3, 32, 32]), ("y", [1, 10]))]
    model = helper.make_model(helper.make_graph(nodes, "", *ends, stored),
                              opset_imports=[helper.make_opsetid("", 10)])
    return bytes(model.SerializeToString())


class Tflite(ProgramTest):
    def save(self, maker: TfliteMaker) -> list[str]:
        (self.folder / "m.tflite").write_bytes(maker.file())
        return ["--workload", "m.tflite"]

    def test_a_network_has_the_figures_of_its_onnx_form(self) -> None:
        (self.folder / "m.onnx").write_bytes(small_onnx())
        for kind in (FLOAT32, INT8):
            workload = self.save(small_tflite(kind))
            sizes = self.row("inspect", *workload)
            self.assertEqual((sizes["macs"], sizes["weight_elements"]), (str(MACS), str(WEIGHTS)))
            self.cimsim("verify", *workload)
            for fusion in ("none", "auto"):
                ours = self.row(*workload, "--fusion", fusion)
                theirs = self.row("--workload", "m.onnx", "--fusion", fusion)
                for column in ("macs", "ddr_read_bytes", "ddr_write_bytes", "read_weight_bytes"):
                    self.assertEqual(ours[column], theirs[column], (kind, fusion, column))

    def test_a_quantised_model_gives_its_widths(self) -> None:
        workload = self.save(small_tflite(INT16))
        row = self.row("inspect", *workload)
        self.assertEqual((row["activation_bits"], row["weight_bits"]), ("16", "8"))
        self.assertEqual(self.cimsim("inspect", *workload).stderr, "")

    def test_options_change_its_sizes_and_its_end(self) -> None:
        workload = ["inspect", *self.save(small_tflite(INT8))]
        self.assertEqual(self.row(*workload, "--batch", "3")["macs"], str(3 * MACS))
        self.assertEqual(self.row(*workload, "--input", "t0=1x64x32x3")["macs"], str(2 * MACS - 80))
        self.assertEqual(self.row(*workload, "--outputs", "t5")["macs"], str(16 * 16 * 8 * 27))

    def test_a_transposed_conv_grows_with_its_input(self) -> None:
        m = TfliteMaker()
        image = m.tensor([1, 8, 8, 4])
        operands = [m.integers([4], [1, 16, 16, 6]), m.weights([6, 3, 3, 4]), image]
        x = m.op(TRANSPOSE_CONV, operands, [1, 16, 16, 6], SAME, 2, 2)
        m.op(CONV, [x, m.weights([2, 1, 1, 6]), m.bias(2)], [1, 16, 16, 2], SAME, 1, 1)
        workload = ["inspect", *self.save(m)]
        for side in (8, 16, 4):
            self.assertEqual(self.row(*workload, "--input", f"t0=1x{side}x{side}x4")["macs"],
                             str(side * side * (4 * 6 * 9 + 4 * 6 * 2)))

    def test_a_custom_operator_has_ways_out(self) -> None:
        m = TfliteMaker()
        x = m.op(FULLY_CONNECTED, [m.tensor([1, 4]), m.weights([4, 4])], [1, 4])
        m.op(FULLY_CONNECTED, [m.op(b"Odd", [x], [1, 4]), m.weights([12, 4])], [1, 12])
        workload = ["inspect", *self.save(m)]
        self.assert_refused(workload, "--op-as tflite.Odd=Identity")
        self.assert_refused(workload, "--outputs t2 ends the network earlier, and keeps 25%")
        self.assertEqual(self.row(*workload, "--op-as", "Odd=Relu")["macs"], "64")

    def test_a_detector_ends_at_its_boxes_and_scores(self) -> None:
        m = TfliteMaker()
        x = m.tensor([6, 5])
        heads = [m.op(FULLY_CONNECTED, [x, m.weights([n, 5])], [6, n]) for n in (4, 3)]
        m.op(b"TFLite_Detection_PostProcess", [*heads, m.weights([6, 4])], [])
        workload = self.save(m)
        self.assertEqual(self.row(*workload)["macs"], str(6 * 5 * 7))
        self.assertIn("left to the host", self.cimsim(*workload).stderr)

    def test_a_damaged_file_is_refused(self) -> None:
        whole = small_tflite(INT8).file()
        for size in (0, 7, 40, len(whole) // 2, len(whole) - 40):
            (self.folder / "cut.tflite").write_bytes(whole[:size])
            self.assert_refused(["--workload", "cut.tflite"], "cut.tflite: ")
        m = small_tflite(INT8)
        m.buffers[2][0] = b"short"
        self.assert_refused(self.save(m), "tensor 't3': it has 5 bytes, but its shape 8x3x3x3")
