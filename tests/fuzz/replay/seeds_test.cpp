#include <filesystem>

#include "common/text_file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace cimsim {
namespace {

TEST_CASE("each fuzz target accepts its seeds, and has no fault with any part of them") {
  for (const FuzzTarget& target : fuzz_targets()) {
    const auto folder = source_path("tests/fuzz/seeds") / target.name;
    CHECK_FALSE(std::filesystem::is_empty(folder));
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      const std::string bytes = read_bytes(file.path(), kLargestTextFile);
      INFO(file.path().string());
      CHECK_NOTHROW(target.read(bytes));
      for (std::size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / 40) {
        CHECK_NOTHROW(target.accepts(bytes.substr(0, size)));
      }
    }
  }
}

}  // namespace
}  // namespace cimsim
