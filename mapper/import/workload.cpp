#include "mapper/import/workload.h"

#include "common/text.h"
#include "common/text_file.h"
#include "mapper/graph/cut.h"
#include "mapper/import/gathered_experts.h"
#include "mapper/import/hugging_face/transformer_yaml.h"
#include "mapper/import/layer_table.h"
#include "mapper/import/onnx/onnx.h"
#include "mapper/import/other_kinds.h"
#include "mapper/import/tflite/tflite.h"
#include "mapper/rewrite/rewrite.h"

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

Graph build_from_text(const std::string& text, const fs::path& path,
                      const WorkloadOptions& options) {
  if (extension_of(path) == ".json") return build_transformer(text, path, options);
  if (extension_of(path) != ".csv") return parse_workload_yaml(text, path.string(), options);
  return read_layer_table(CsvReader(text, path.string()), path.string(),
                          valid_utf8(path.stem().string()), options);
}

WorkloadSource open_by_extension(const fs::path& path, ConstantValues values) {
  const std::string extension = extension_of(path);
  if (extension == ".onnx") {
    return open_model(path, [&](std::string_view bytes) {
      return onnx_import::parse_model(bytes, path.parent_path(), values);
    });
  }
  if (extension == ".tflite")
    return open_model(path,
                      [&](std::string_view bytes) { return tflite::parse_model(bytes, values); });
  // A pipe, such as /dev/stdin, has no extension.
  const bool is_yaml = extension == ".yaml" || extension == ".yml" || extension.empty();
  if (!is_yaml && extension != ".json" && extension != ".csv") {
    throw InputError(path.string(),
                     "a workload's name must end in .yaml, .onnx, .tflite, .json or .csv, not in " +
                         excerpt(extension));
  }
  std::string text = read_text_file(path);
  const std::size_t hash = std::hash<std::string>()(text);
  return {[=, text = std::move(text)](const WorkloadOptions& options) {
            if (!options.fixed_inputs.empty() || !options.known_types.empty())
              throw InputError(path.string(),
                               "--value and --op-as apply only to ONNX and TFLite models");
            Graph graph = build_from_text(text, path, options);
            if (!options.outputs.empty()) cut_after(graph, options.outputs);
            return graph;
          },
          hash};
}

template <class Read>
auto with_plain_errors(const fs::path& path, const Read& read) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    throw too_large_for_memory(path.string());
  } catch (const InputError&) {
    if (const auto explanation = explain_other_kind(path))
      throw InputError(path.string(), *explanation);
    throw;
  }
}

}  // namespace

WorkloadSource open_workload(const fs::path& path, ConstantValues values) {
  WorkloadSource source = with_plain_errors(path, [&] { return open_by_extension(path, values); });
  source.build = [path, values, build = std::move(source.build)](const WorkloadOptions& options) {
    return with_plain_errors(path, [&] {
      Graph graph = build(options);
      // Experts that are routed by chance would compute other values than the model does.
      if (values != ConstantValues::all)
        graph = with_gathered_experts_routed(std::move(graph), options);
      return rewritten(std::move(graph), options.rewrites, options.named_operators);
    });
  };
  return source;
}

bool can_hold_weights(const fs::path& path) {
  return extension_of(path) == ".onnx" || extension_of(path) == ".tflite";
}

Graph read_workload(const fs::path& path, const WorkloadOptions& options) {
  return open_workload(path, options.values).build(options);
}

std::string workload_yaml(const Graph& graph, const fs::path& path,
                          const WorkloadOptions& options) {
  if (extension_of(path) != ".json" || !options.outputs.empty() ||
      !options.rewrites.overrides.empty())
    return workload_yaml(graph);
  return transformer_yaml(
      hugging_face::read_config(YamlNode::read_file(path), !options.weight_bits), graph.name,
      options);
}

}  // namespace cimsim
