#include "mapper/mapping_file/keywords.h"

#include <fmt/core.h>

namespace cimsim {

std::vector<std::vector<std::string>> axis_names(const GroupGraph& group) {
  const int axes = group.loop_extents.rank();
  return axis_names(axes, group.channel_loop == 1 && axes > 2);
}

std::vector<std::vector<std::string>> axis_names(int axes, bool is_image) {
  using Names = std::vector<std::string>;
  const std::vector<Names> image{
      {"c"}, {"n", "c"}, {"n", "c", "w"}, {"n", "c", "h", "w"}, {"n", "c", "d", "h", "w"}};
  const std::vector<Names> sequence{{"features"},
                                    {"n", "features"},
                                    {"n", "tokens", "features"},
                                    {"n", "heads", "tokens", "features"}};
  const auto rank = static_cast<std::size_t>(axes);
  std::vector<Names> ways;
  if (rank <= sequence.size()) ways.push_back(sequence[rank - 1]);
  if (rank <= image.size()) {
    ways.insert(is_image ? ways.begin() : ways.end(), image[rank - 1]);
  }
  if (rank == 2) ways.push_back({"tokens", "features"});
  Names& numbered = ways.emplace_back();
  while (numbered.size() < rank) numbered.push_back(fmt::format("axis{}", numbered.size()));
  return ways;
}

}  // namespace cimsim
