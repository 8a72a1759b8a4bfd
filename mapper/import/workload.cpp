#include "mapper/import/workload.h"

#include "common/text.h"
#include "common/text_file.h"
#include "mapper/import/gathered_experts.h"
#include "mapper/import/hugging_face/transformer_yaml.h"
#include "mapper/import/layer_table.h"
#include "mapper/import/onnx/onnx.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

// Every model's file is called config.json, so its folder has the name.
std::string model_name(const fs::path& path) {
  const std::string folder =
      fs::absolute(path).lexically_normal().parent_path().filename().string();
  return valid_utf8(path.stem() == "config" && !folder.empty() ? folder : path.stem().string());
}

Graph build_transformer(const std::string& json, const fs::path& path,
                        const WorkloadOptions& options) {
  const hugging_face::Transformer model =
      hugging_face::read_config(YamlNode::parse(json, path.string()), !options.weight_bits);
  Graph graph = parse_workload_yaml(transformer_yaml(model, model_name(path), options),
                                    path.string() + " as YAML", options);
  graph.notes = transformer_notes(model, options);
  return graph;
}

WorkloadSource open_by_extension(const fs::path& path, ConstantValues values) {
  const std::string extension = extension_of(path);
  if (extension == ".onnx") return open_onnx(path, values);
  // A pipe, such as /dev/stdin, has no extension.
  const bool is_yaml = extension == ".yaml" || extension == ".yml" || extension.empty();
  if (!is_yaml && extension != ".json" && extension != ".csv") {
    throw InputError(
        path.string(),
        "a workload's name must end in .yaml, .onnx, .json or .csv, not in " + excerpt(extension));
  }
  std::string text = read_text_file(path);
  const std::size_t hash = std::hash<std::string>()(text);
  return {[=, text = std::move(text)](const WorkloadOptions& options) {
            if (is_yaml) return parse_workload_yaml(text, path.string(), options);
            if (extension == ".json") return build_transformer(text, path, options);
            return read_layer_table(CsvReader(text, path.string()), path.string(),
                                    valid_utf8(path.stem().string()), options);
          },
          hash};
}

template <class Read>
auto within_memory(const fs::path& path, const Read& read) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    throw too_large_for_memory(path.string());
  }
}

}  // namespace

WorkloadSource open_workload(const fs::path& path, ConstantValues values) {
  WorkloadSource source = within_memory(path, [&] { return open_by_extension(path, values); });
  // Experts that are routed by chance would compute other values than the model does.
  if (values == ConstantValues::all) return source;
  source.build = [path, build = std::move(source.build)](const WorkloadOptions& options) {
    return within_memory(path,
                         [&] { return with_gathered_experts_routed(build(options), options); });
  };
  return source;
}

Graph read_workload(const fs::path& path, const WorkloadOptions& options) {
  return open_workload(path, options.values).build(options);
}

std::string workload_yaml(const Graph& graph, const fs::path& path,
                          const WorkloadOptions& options) {
  if (extension_of(path) != ".json") return workload_yaml(graph);
  return transformer_yaml(
      hugging_face::read_config(YamlNode::read_file(path), !options.weight_bits), graph.name,
      options);
}

}  // namespace cimsim
