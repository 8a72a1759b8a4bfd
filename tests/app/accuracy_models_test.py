"""Quantised, attending and recurrent models in cimsim accuracy, against the same in NumPy."""

import numpy
from onnx.helper import make_node

from accuracy import AccuracyTest, Array

f32 = numpy.float32
EXACT = 1e-5
CHIPS = [["--arch", "edge"]] + [
    ["--arch", "edge_analog", "--ideal", "programming", "--set", "macro.adc_bits=9", "--set",
     f"macro.signed_weights={form}"] for form in ("twos-complement", "differential", "offset")]


def quantised(x: Array, scale: float, zero: int) -> Array:
    return (numpy.clip(numpy.round(x / f32(scale)) + zero, 0, 255) - zero) * f32(scale)


class Models(AccuracyTest):
    def assert_exact(self, words: list[str], scores: Array) -> None:
        """The model's own integers leave no error, on any lossless chip."""
        labels = self.save_labels(scores)
        for chip in CHIPS:
            row = self.row(*words, *labels, *chip)
            self.assertEqual((row["float_top1_percent"], row["top1_percent"]), ("100", "100"), chip)
            self.assertLess(float(row["logit_error"]), EXACT, chip)
        for layer in self.rows(*words, "--table", "layers"):
            self.assertEqual(layer["weight_scales"], "model")

    def test_a_qdq_model_runs_on_its_own_scales(self) -> None:
        x = self.normal(60, 2, 3, 3)
        first = self.random.integers(-128, 128, (9, 2, 3, 3)).astype("int8")
        second = self.random.integers(0, 256, (9, 5)).astype("uint8")
        scales = (self.random.random(9) * 0.01 + 0.001).astype("float32")
        # The second quantiser is the rectifier too, as ONNX Runtime's tool leaves it.
        nodes = [make_node("QuantizeLinear", ["x", "sx", "zx"], ["qx"]),
                 make_node("DequantizeLinear", ["qx", "sx", "zx"], ["dx"]),
                 make_node("DequantizeLinear", ["first", "scales"], ["w1"], axis=0),
                 make_node("Conv", ["dx", "w1"], ["h"], pads=[1] * 4, strides=[3, 3]),
                 make_node("QuantizeLinear", ["h", "sh", "zh"], ["qh"]),
                 make_node("DequantizeLinear", ["qh", "sh", "zh"], ["dh"]),
                 make_node("Flatten", ["dh"], ["flat"]),
                 make_node("DequantizeLinear", ["second", "s2", "z2"], ["w2"]),
                 make_node("MatMul", ["flat", "w2"], ["y"])]
        words = self.save_model(nodes, {"x": x}, {
            "sx": f32(0.02), "zx": numpy.uint8(100), "first": first, "scales": scales,
            "sh": f32(0.011), "zh": numpy.uint8(0), "second": second, "s2": f32(0.01),
            "z2": numpy.uint8(90)})
        seen = quantised(x, 0.02, 100)[:, :, :2, :2]
        hidden = numpy.einsum("nchw,ochw->no", seen, first[:, :, 1:, 1:]) * scales
        self.assert_exact(words, quantised(hidden, 0.011, 0) @ (second - 90.0))
        self.assertEqual({layer["input_scale"] for layer in self.rows(*words, "--table", "layers")},
                         {"model"})

    def test_qlinear_operators_keep_their_zero_points_and_biases(self) -> None:
        x = self.random.integers(0, 256, (40, 6, 1, 1)).astype("uint8")
        weights = self.random.integers(-127, 128, (4, 6, 1, 1)).astype("int8")
        bias = numpy.array([9000, -4000, 0, 2000], "int32")
        scales = numpy.array([0.01, 0.02, 0.005, 0.013], "float32")
        nodes = [make_node("QLinearConv", ["x", "sx", "zx", "w", "sw", "zw", "sy", "zy", "b"],
                           ["q"]), make_node("DequantizeLinear", ["q", "sy", "zy"], ["y"])]
        words = self.save_model(nodes, {"x": x}, {
            "sx": f32(0.1), "zx": numpy.uint8(120), "w": weights, "sw": scales,
            "zw": numpy.zeros(4, "int8"), "sy": f32(0.77), "zy": numpy.uint8(128), "b": bias})
        sums = (x[:, :, 0, 0] - 120.0) @ weights[:, :, 0, 0].T + bias
        self.assert_exact(words, quantised(sums * scales * 0.1, 0.77, 128))

    def test_an_output_of_codes_has_the_error_of_the_numbers_that_they_stand_for(self) -> None:
        nodes = [make_node("MatMul", ["x", "w"], ["sums"]),
                 make_node("QuantizeLinear", ["sums", "s", "z"], ["q"]),
                 make_node("DequantizeLinear", ["q", "s", "z"], ["y"])]
        inputs = {"x": self.normal(20, 8)}
        constants = {"w": self.normal(8, 5), "s": f32(0.125), "z": numpy.uint8(128)}
        errors = [self.figure("logit_error", *self.save_model(nodes[:count], inputs, constants),
                              "--weight-bits", "3") for count in (2, 3)]
        self.assertAlmostEqual(errors[0], errors[1])

    def test_classes_are_on_the_axis_of_the_last_layers_columns(self) -> None:
        x, weights = self.normal(6, 3, 4, 4), self.normal(4, 3, 1, 1)
        labels = self.save_labels(numpy.einsum("nchw,oc->nhwo", x, weights[:, :, 0, 0]))
        nodes = [make_node("Conv", ["x", "w"], ["first"]),
                 make_node("Transpose", ["first"], ["last"], perm=[0, 2, 3, 1]),
                 make_node("Softmax", ["last"], ["shares"], axis=-1),
                 make_node("ArgMax", ["shares"], ["classes"], axis=-1)]
        for count in (1, 2, 3):
            words = self.save_model(nodes[:count], {"x": x}, {"w": weights})
            self.assertEqual(self.figure("float_top1_percent", *words, *labels), 100)
        words = self.save_model(nodes, {"x": x}, {"w": weights})
        self.assert_error(words, "outputs are indices")
        self.assertEqual(self.figure("float_top1_percent", *words, *labels, "--outputs=last"), 100)

    def test_packed_weights_keep_their_block_scales(self) -> None:
        x = self.random.integers(0, 256, (40, 64)).astype("float32")
        codes = self.random.integers(0, 16, (5, 2, 32)).astype("uint8")
        scales = (self.random.random((5, 2)) + 0.1).astype("float32")
        node = make_node("MatMulNBits", ["x", "packed", "scales"], ["y"], domain="com.microsoft",
                         K=64, N=5, bits=4, block_size=32)
        words = self.save_model([node], {"x": x}, {
            "packed": codes[:, :, ::2] + 16 * codes[:, :, 1::2], "scales": scales.ravel()})
        self.assert_exact(words, x @ ((codes - 8.0) * scales[:, :, None]).reshape(5, 64).T)

    def test_attention_multiplies_activations_on_the_macros(self) -> None:
        tokens = self.random.integers(0, 50, (10, 24))
        constants = {name: self.normal(16, 16) / 4 for name in "qkv"}
        constants |= {"table": self.normal(50, 16), "quarter": f32(0.25)}
        nodes = [make_node("Gather", ["table", "tokens"], ["x"]),
                 *(make_node("MatMul", ["x", name], [name.upper()]) for name in "qkv"),
                 make_node("Transpose", ["K"], ["KT"], perm=[0, 2, 1]),
                 make_node("MatMul", ["Q", "KT"], ["scores"]),
                 make_node("Mul", ["scores", "quarter"], ["scaled"]),
                 make_node("Softmax", ["scaled"], ["p"], axis=-1),
                 make_node("MatMul", ["p", "V"], ["y"])]
        q, k, v = (constants["table"][tokens] @ constants[name] for name in "qkv")
        shares = numpy.exp(q @ k.swapaxes(1, 2) / 4)
        words = self.save_model(nodes, {"tokens": tokens}, constants)
        words += self.save_labels(shares / shares.sum(-1, keepdims=True) @ v)
        row = self.row(*words)
        self.assertEqual(row["float_top1_percent"], "100")
        self.assertLess(float(row["logit_error"]), 0.05)
        layers = self.rows(*words, "--arch", "edge_analog", "--set", "macro.adc_bits=5",
                           "--set", "core.vector_lanes=1", "--table", "layers")
        self.assertEqual([(layer["unit"], float(layer["snr_db"]) < 15) for layer in layers],
                         [("sram-analog", True)] * 5)

    def test_a_recurrent_layer_starts_from_its_own_state(self) -> None:
        x, start = self.normal(30, 4, 5), self.normal(1, 1, 6)
        weights, recurrence = self.normal(1, 6, 5) / 4, self.normal(1, 6, 6) / 2
        nodes = [make_node("Transpose", ["x"], ["steps"], perm=[1, 0, 2]),
                 make_node("RNN", ["steps", "w", "r", "", "", "h"], ["all", "last"], hidden_size=6),
                 make_node("Identity", ["last"], ["y"])]
        hidden = start[0]
        for step in range(4):
            hidden = numpy.tanh(x[:, step] @ weights[0].T + hidden @ recurrence[0].T)
        words = self.save_model(nodes, {"x": x}, {"w": weights, "r": recurrence, "h": start})
        row = self.row(*words, *self.save_labels(hidden))
        self.assertEqual(row["float_top1_percent"], "100")
        self.assertLess(float(row["logit_error"]), 0.05)
