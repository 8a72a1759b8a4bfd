"""The data and model files of cimsim accuracy, as users save them and as they get damaged."""

import gzip
import struct

import numpy
from onnx import helper

from accuracy import AccuracyTest


class DataFiles(AccuracyTest):
    def setUp(self) -> None:
        super().setUp()
        self.images = self.random.integers(0, 120, (12, 1, 4, 6)).astype("uint8")
        self.labels = self.random.integers(0, 3, 12)
        self.save_model([helper.make_node("Conv", ["x", "w"], ["y"])],
                        {"x": self.images.astype("float32")}, {"w": self.normal(3, 1, 4, 6)})
        numpy.save(self.folder / "x.npy", self.images)
        numpy.save(self.folder / "y.npy", self.labels)

    def words(self, data: str = "x.npy", labels: str = "y.npy") -> list[str]:
        return ["accuracy", "--workload", "model.onnx", "--data", data, "--labels", labels]

    def put(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return name

    def test_every_format_and_type_gives_the_same_row(self) -> None:
        wanted = self.row(*self.words())
        for dtype in ("<f2", "<f4", ">f4", "<f8", "i1", ">i2", "<i4", "<i8", "<u2", "<u8"):
            numpy.save(self.folder / "typed.npy", self.images.astype(dtype))
            self.assertEqual(self.row(*self.words("typed.npy")), wanted, dtype)
        idx = struct.pack(">4B3I", 0, 0, 8, 3, 12, 4, 6) + self.images.tobytes()
        idx_labels = struct.pack(">4BI", 0, 0, 12, 1, 12) + self.labels.astype(">i4").tobytes()
        numpy.savez(self.folder / "plain.npz", self.images, self.labels[:, None])
        numpy.savez_compressed(self.folder / "many.npz", train=self.images[::-1], test=self.images,
                               answers=self.labels.astype("float32"), names=["a", "b"], mean=1)
        with open(self.folder / "second.npy", "wb") as file:
            numpy.lib.format.write_array(file, self.images, (2, 0))  # type: ignore
        for data, labels in (
                (self.put("images", idx), self.put("labels", idx_labels)),
                (self.put("images.gz", gzip.compress(idx)), "y.npy"),
                (self.put("x.npy.gz", gzip.compress((self.folder / "x.npy").read_bytes())),
                 "y.npy"),
                ("plain.npz", "plain.npz"), ("many.npz:test", "many.npz"), ("second.npy", "y.npy")):
            self.assertEqual(self.row(*self.words(data, labels)), wanted, data)
        self.assert_error(self.words("many.npz"), "several of its arrays")
        self.assert_error(self.words("many.npz:tests"), "did you mean test?")

    def test_an_array_that_does_not_fit_is_refused_with_the_cause(self) -> None:
        with_nan = self.images.astype("float32")
        with_nan[7, 0, 1, 1] = numpy.nan
        for array, message in (
                (with_nan, "bad.npy: sample 7, counted from 0, holds NaN"),
                (self.images[:, :, :3], "its samples are 1x3x6, but input 'x' takes 1x4x6"),
                (self.images.swapaxes(2, 3).copy(), "transpose the array"),
                (self.images.reshape(12, 24), "reshape the array"),
                (numpy.asfortranarray(self.images), "Fortran order"),
                (self.images.astype("complex64"), "of type '<c8'"),
                (self.images.astype("object"), "of type '|O'"),
                (self.images[:0], "is empty"), (numpy.float32(1), "a single number")):
            numpy.save(self.folder / "bad.npy", numpy.asarray(array))
            self.assert_error(self.words("bad.npy"), message)
        for array, message in ((self.labels[:11], "too few labels: it has 11, for 12 samples"),
                               (numpy.tile(self.labels, 2), "too many labels"),
                               (self.labels + 1, "has the label 3"),
                               (numpy.eye(3)[self.labels], "not one-hot")):
            numpy.save(self.folder / "bad.npy", numpy.asarray(array))
            self.assert_error(self.words(labels="bad.npy"), message)

    def test_a_damaged_file_is_refused_with_the_cause(self) -> None:
        whole = (self.folder / "x.npy").read_bytes()
        packed = gzip.compress(whole)
        numpy.savez(self.folder / "x.npz", self.images)
        archive = (self.folder / "x.npz").read_bytes()
        flipped = archive[:300] + bytes([archive[300] ^ 1]) + archive[301:]
        for content, message in ((whole[:-30], "cut short, after 10 of its 12 samples"),
                                 (whole + whole, "more bytes follow"), (b"", "within its header"),
                                 (b"1,2,3\n4,5,6\n", "no .npy, .npz or IDX file"),
                                 (packed[:-3], "damaged"), (packed[:-8] + bytes(8), "damaged"),
                                 (archive[:-40], "damaged"), (flipped, "damaged")):
            self.assert_error(self.words(self.put("bad", content)), message)
        self.assert_error(self.words("absent.npy"), "absent.npy: there is no such file")
        self.assert_error(self.words("."), "a folder or a pipe")

    def test_no_output_replaces_the_data(self) -> None:
        self.put("layers.csv", (self.folder / "x.npy").read_bytes())
        self.cimsim(*self.words("layers.csv"), "--out", ".", status=2)
        self.assertTrue((self.folder / "layers.csv").read_bytes().startswith(b"\x93NUMPY"))


class ModelFiles(AccuracyTest):
    def test_large_and_external_weights_are_read_and_never_made_up(self) -> None:
        inputs, weights = self.normal(6, 300), self.normal(250, 300)
        labels = self.save_labels(inputs @ weights.T)
        words = self.save_linear(inputs, weights, save_as_external_data=True, location="w.bin")
        self.assertEqual(self.figure("float_top1_percent", *words, *labels), 100)
        (self.folder / "w.bin").write_bytes(bytes(100))
        self.assert_error(words, "tensor 'w': its values are in 'w.bin', which is missing or too")
        (self.folder / "w.bin").unlink()
        self.assert_error(words[:3], "'w.bin'")
        self.cimsim("--workload", "model.onnx", "--fusion", "pattern")

    def test_weights_that_are_no_numbers_or_are_inputs_are_refused(self) -> None:
        inputs, weights = self.normal(6, 8), self.normal(3, 8)
        for value, message in ((numpy.nan, "tensor 'w': it holds NaN"), (numpy.inf, "infinity")):
            weights[1, 1] = value
            self.assert_error(self.save_linear(inputs, weights), message)
        words = self.save_model([helper.make_node("Conv", ["x", "w"], ["y"])],
                                {"x": self.normal(6, 2, 8), "w": self.normal(6, 2, 3)}, {})
        self.assert_error(words[:3], "the weights 'w' are an input")
        words = self.save_model([helper.make_node("MatMul", ["x", "w"], ["y"])],
                                {"x": self.normal(6, 2, 8), "w": self.normal(6, 8, 3)}, {})
        numpy.savez(self.folder / "data.npz", x=self.normal(6, 2, 8))
        self.assert_error(words, "has no array for 'w'")

    def test_tokens_must_be_in_the_table(self) -> None:
        nodes = [helper.make_node("Gather", ["table", "x"], ["rows"]),
                 helper.make_node("MatMul", ["rows", "w"], ["y"])]
        words = self.save_model(nodes, {"x": numpy.array([[1, 2], [3, 10]])},
                                {"table": self.normal(10, 4), "w": self.normal(4, 3)})
        self.assert_error(words, "holds 10, but")
