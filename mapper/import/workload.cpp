#include "mapper/import/workload.h"

#include "common/text.h"
#include "common/text_file.h"
#include "mapper/import/layer_table.h"
#include "mapper/import/onnx/onnx.h"

namespace cimsim {
namespace {

Graph read_by_extension(const std::filesystem::path& path, const WorkloadOptions& options) {
  const std::string extension = lower_case(path.extension().string());
  // A pipe, such as /dev/stdin, has no extension.
  if (extension == ".yaml" || extension == ".yml" || extension.empty()) {
    return parse_workload_yaml(read_text_file(path), path.string(), options);
  }
  if (extension == ".onnx") return read_onnx(path, options);
  if (extension == ".csv") {
    return read_layer_table(CsvReader::read_file(path), path.string(),
                            valid_utf8(path.stem().string()), options);
  }
  throw InputError(path.string(), "a workload's name must end in .yaml, .onnx or .csv, not in " +
                                      excerpt(extension));
}

}  // namespace

Graph read_workload(const std::filesystem::path& path, const WorkloadOptions& options) {
  try {
    return read_by_extension(path, options);
  } catch (const std::bad_alloc&) {
    throw too_large_for_memory(path.string());
  }
}

}  // namespace cimsim
