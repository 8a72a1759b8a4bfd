#include "mapper/import/other_kinds.h"

#include <algorithm>
#include <fstream>
#include <vector>

#include "common/text.h"

namespace cimsim {
namespace {

struct FileStart {
  std::string bytes;
  std::string extension;

  bool has(std::string_view text) const { return bytes.find(text) != std::string::npos; }
  bool has_at(std::size_t offset, std::string_view text) const {
    return offset <= bytes.size() && bytes.compare(offset, text.size(), text) == 0;
  }
  bool has_line(const std::string& start) const {
    return has_at(0, start) || has("\n" + start) || has_at(0, "\xEF\xBB\xBF" + start);
  }
  bool is_zip() const { return has_at(0, "PK\x03\x04"); }
  /// Text that may name anything, but is meant as a workload of cimsim's own.
  bool is_own() const { return has_line("ops:") || has("\"ops\"") || extension == ".csv"; }
  bool is_text() const { return !has(std::string_view("\0", 1)) && !is_own(); }
};

struct OtherKind {
  std::string_view explanation;
  bool (*shows_in)(const FileStart&);
  std::vector<std::string_view> extensions;
};

const std::vector<OtherKind>& other_kinds() {
  using F = const FileStart&;
  static const std::vector<OtherKind> kKinds{
      {"a Git LFS pointer, not the model; fetch it with git lfs pull",
       [](F f) { return f.has_at(0, "version https://git-lfs"); }},
      {"a TFLite model; give its name the ending .tflite",
       [](F f) { return f.has_at(4, "TFL3") && f.extension != ".tflite"; }},
      {"a safetensors file, which has weights but no network; give the model's config.json, or "
       "export it to ONNX with optimum-cli export onnx or torch.onnx.export",
       [](F f) { return f.has_at(4, std::string_view("\0\0\0\0{", 5)); },
       {".safetensors"}},
      {"a Keras model; convert it to TFLite with tf.lite.TFLiteConverter.from_keras_model, or to "
       "ONNX with tf2onnx",
       [](F f) {
         return f.has_at(0, "\x89HDF") || (f.is_zip() && f.has("metadata.json")) ||
                (f.is_text() && f.has("\"class_name\"") && f.has("\"layers\""));
       },
       {".keras", ".h5", ".hdf5"}},
      {"a PyTorch checkpoint; load it in PyTorch, and export it to ONNX with torch.onnx.export",
       [](F f) { return (f.is_zip() && f.has("/data.pkl")) || f.has_at(0, "\x80\x02\x8a\x0a"); },
       {".pt", ".pth", ".pt2", ".ckpt"}},
      {"a GGUF file; give the config.json of the model that it was made from, with --weight-bits",
       [](F f) { return f.has_at(0, "GGUF"); }},
      {"a model in ONNX Runtime's own format; give the .onnx file that it was made from",
       [](F f) { return f.has_at(4, "ORTM"); }},
      {"a Timeloop problem; write it as a row of a SCALE-Sim layer table, with (P - 1) x stride + "
       "R as a side of the IFMAP, or as a conv in YAML",
       [](F f) { return f.is_text() && f.has_line("problem:"); }},
      {"a ZigZag workload; give the ONNX model, which ZigZag reads too, or write each layer as a "
       "row of a SCALE-Sim layer table",
       [](F f) {
         return f.is_text() && f.has("equation") &&
                (f.has("operator_type") || f.has("loop_dim") || f.has("operand_precision"));
       }},
      {"a MAESTRO model; write each layer's Y, X, R, S, C, K and stride, in this order, as a row "
       "of a SCALE-Sim layer table",
       [](F f) {
         return f.is_text() && f.has("Network") && f.has("Layer") && f.has("Dimensions");
       }},
      {"a TensorFlow graph; convert it to ONNX with tf2onnx, or to TFLite with "
       "tf.lite.TFLiteConverter",
       [](F /*file*/) { return false; },
       {".pb"}},
  };
  return kKinds;
}

}  // namespace

std::optional<std::string> explain_other_kind(const std::filesystem::path& path) {
  constexpr std::streamsize kBytesRead = 65'536;
  // A pipe cannot be read again.
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return std::nullopt;
  FileStart start{std::string(kBytesRead, '\0'), lower_case(path.extension().string())};
  std::ifstream file(path, std::ios::binary);
  start.bytes.resize(static_cast<std::size_t>(file.read(start.bytes.data(), kBytesRead).gcount()));
  if (start.bytes.empty()) return std::nullopt;
  const std::vector<OtherKind>& kinds = other_kinds();
  auto kind = std::ranges::find_if(kinds, [&](const OtherKind& x) { return x.shows_in(start); });
  if (kind == kinds.end()) {
    kind = std::ranges::find_if(kinds, [&](const OtherKind& x) {
      return std::ranges::count(x.extensions, start.extension) > 0;
    });
  }
  if (kind == kinds.end()) return std::nullopt;
  return "this is " + std::string(kind->explanation);
}

}  // namespace cimsim
