#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cimsim {

/// The files that come with cimsim: workloads/, configs/, configs/sweeps/ and configs/scenarios/.
enum class Bundle { kWorkloads, kHardware, kSweeps, kScenarios };

std::filesystem::path executable_path();

/// Where cimsim is installed, for a program that has no bundled files beside it.
void set_bundle_prefix(const std::filesystem::path& prefix);

/// Found from the executable, in a build tree or an installed one. Empty if the files are gone.
std::filesystem::path bundle_folder(Bundle bundle);

/// Sorted, without ".yaml": "pitfalls/conv_bn_relu", "resnet50".
std::vector<std::string> bundled_names(Bundle bundle);
/// For one of those names.
std::filesystem::path bundled_file(Bundle bundle, const std::string& name);

/// The file that a user means by `name`: a path (from `base`, by default the working folder), else
/// a bundled name, with or without ".yaml" and, where that is unique, without its sub-folder.
/// Throws InputError, which starts with `place` and suggests the nearest bundled name.
std::filesystem::path locate_file(Bundle bundle, const std::string& name,
                                  const std::string& place = {},
                                  const std::filesystem::path& base = {});

}  // namespace cimsim
