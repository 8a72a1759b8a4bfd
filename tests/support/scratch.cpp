#include "tests/support/scratch.h"

#include <cstdlib>

#include "common/error.h"
#include "common/output_file.h"

namespace cimsim {

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "cimsim-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw IoError("cannot make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name, std::string_view text) const {
  make_folder((path_ / name).parent_path());
  write_file(path_ / name, text);
  return path_ / name;
}

}  // namespace cimsim
