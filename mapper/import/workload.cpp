#include "mapper/import/workload.h"

#include "common/text.h"
#include "common/text_file.h"

namespace cimsim {

Graph read_workload(const std::filesystem::path& path, const WorkloadOptions& options) {
  const std::string extension = lower_case(path.extension().string());
  // A pipe, such as /dev/stdin, has no extension.
  if (extension == ".yaml" || extension == ".yml" || extension.empty()) {
    return parse_workload_yaml(read_text_file(path), path.string(), options);
  }
  throw InputError(path.string(), "a workload's name must end in .yaml, .onnx or .csv, not in " +
                                      excerpt(extension));
}

}  // namespace cimsim
