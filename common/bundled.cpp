#include "common/bundled.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

struct BundleNames {
  const char* folder;
  const char* noun;
};

BundleNames names_of(Bundle bundle) {
  if (bundle == Bundle::kWorkloads) return {"workloads", "workload"};
  if (bundle == Bundle::kHardware) return {"configs", "chip"};
  if (bundle == Bundle::kScenarios) return {"configs/scenarios", "scenario"};
  return {"configs/sweeps", "sweep"};
}

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error) && !fs::is_directory(path, error);
}

std::string bare_name(const std::string& name) { return fs::path(name).filename().string(); }

fs::path& installed_prefix() {
  static fs::path prefix;
  return prefix;
}

}  // namespace

void set_bundle_prefix(const fs::path& prefix) { installed_prefix() = prefix; }

fs::path executable_path() {
  std::error_code error;
  return fs::read_symlink("/proc/self/exe", error);
}

fs::path bundle_folder(Bundle bundle) {
  const fs::path beside = executable_path().parent_path();
  for (const fs::path& prefix : {beside, beside.parent_path(), installed_prefix()}) {
    if (prefix.empty()) continue;
    std::error_code error;
    fs::path folder = fs::canonical(prefix / "share/cimsim" / names_of(bundle).folder, error);
    if (!error) return folder;
  }
  return {};
}

std::vector<std::string> bundled_names(Bundle bundle) {
  const fs::path folder = bundle_folder(bundle);
  std::vector<std::string> names;
  if (folder.empty()) return names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".yaml" && entry.path().extension() != ".onnx") continue;
    std::string name = entry.path().lexically_relative(folder).replace_extension().string();
    const bool is_no_chip = name.starts_with("sweeps/") || name.starts_with("scenarios/");
    if (bundle != Bundle::kHardware || !is_no_chip) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

fs::path bundled_file(Bundle bundle, const std::string& name) {
  const fs::path model = bundle_folder(bundle) / (name + ".onnx");
  return is_file(model) ? model : bundle_folder(bundle) / (name + ".yaml");
}

fs::path locate_file(Bundle bundle, const std::string& name, const std::string& place,
                     const fs::path& base) {
  if (is_file(base / name)) return base / name;
  const bool has_extension = name.ends_with(".yaml") || name.ends_with(".onnx");
  const std::string stem = has_extension ? name.substr(0, name.size() - 5) : name;
  const std::vector<std::string> names = bundled_names(bundle);
  std::vector<std::string> matches;
  std::vector<std::string> bare_names;
  for (const std::string& known : names) {
    // Somebody who asks for resnet50.onnx means a file of their own.
    if (has_extension && bundled_file(bundle, known).extension() != fs::path(name).extension())
      continue;
    if (known == stem || names_of(bundle).folder + ("/" + known) == stem) {
      return bundled_file(bundle, known);
    }
    bare_names.push_back(bare_name(known));
    if (bare_names.back() == stem) matches.push_back(known);
  }
  if (matches.size() == 1) return bundled_file(bundle, matches.front());
  if (matches.size() > 1) {
    throw InputError(place, fmt::format("{} is ambiguous; write {} or {}", excerpt(name),
                                        matches[0], matches[1]));
  }
  if (is_file(base / (name + ".yaml"))) return base / (name + ".yaml");
  if (bundle == Bundle::kWorkloads && !name.empty() && is_file(base / name / "config.json"))
    return base / name / "config.json";
  if (std::error_code error; !name.empty() && fs::is_directory(base / name, error)) {
    throw InputError(place, excerpt(name) + " is a folder; name a file");
  }
  const auto nearest =
      nearest_name(fs::path(name).stem().string(), {bare_names.begin(), bare_names.end()});
  throw InputError(place, fmt::format("{} is neither a file nor a bundled {}; {}", excerpt(name),
                                      names_of(bundle).noun,
                                      nearest ? "did you mean " + *nearest + "?"
                                              : "check the path, or see cimsim list"));
}

}  // namespace cimsim
