#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "common/input_files.h"

namespace cimsim {

/// Names, on standard error, the results that another command has left in the folder, since they
/// would pass for this one's. `written` are this command's own. Other files are the user's affair.
void note_leftovers(const std::filesystem::path& folder, const std::set<std::string>& written,
                    const InputFiles& inputs);

}  // namespace cimsim
