"""Small models and data for the tests of cimsim accuracy."""

from typing import Any

import numpy
import onnx
from onnx import helper, numpy_helper

from program import ProgramTest

Array = Any
FASHION = "/usr/share/datasets/fashion-mnist/t10k-"
IMAGES = ["--workload", "fashion_cnn", "--data", FASHION + "images-idx3-ubyte.gz",
          "--labels", FASHION + "labels-idx1-ubyte.gz", "--fusion", "pattern",
          "--calibration-samples", "10"]


class AccuracyTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.random = numpy.random.default_rng(19)

    def normal(self, *shape: int) -> Array:
        return self.random.normal(size=shape).astype("float32")

    def save_model(self, nodes: list[onnx.NodeProto], inputs: dict[str, Array],
                   constants: dict[str, Array], **options: Any) -> list[str]:
        """`inputs` have their samples first. Returns the words that run the model on them."""
        declared = [helper.make_tensor_value_info(name, numpy_helper.from_array(array).data_type,
                                                  ["batch", *array.shape[1:]])
                    for name, array in inputs.items()]
        graph = helper.make_graph(
            nodes, "model", declared, [helper.make_empty_tensor_value_info(nodes[-1].output[0])],
            [numpy_helper.from_array(numpy.asarray(array), name)
             for name, array in constants.items()])
        onnx.save(helper.make_model(graph), str(self.folder / "model.onnx"), **options)
        numpy.savez(self.folder / "data.npz", **inputs)
        return ["accuracy", "--workload", "model.onnx", "--data", "data.npz", "--fusion", "pattern"]

    def save_linear(self, inputs: Array, weights: Array, **options: Any) -> list[str]:
        node = helper.make_node("Gemm", ["x", "w"], ["y"], name="layer", transB=1)
        return self.save_model([node], {"x": inputs}, {"w": weights}, **options)

    def save_labels(self, scores: Array) -> list[str]:
        numpy.save(self.folder / "labels.npy", scores.argmax(-1))
        return ["--labels", "labels.npy"]

    def figure(self, column: str, *words: str) -> float:
        return float(self.row(*words)[column])

    def assert_error(self, words: list[str], message: str) -> None:
        """Notes may come before it."""
        with self.subTest(words=words, message=message):
            result = self.cimsim(*words, status=2)
            self.assertEqual(result.stdout, "")
            self.assertIn(message, result.stderr.splitlines()[-1])
