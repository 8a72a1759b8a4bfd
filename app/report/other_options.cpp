#include "app/report/other_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arch/file/amount.h"

namespace cimsim {
namespace {

/// KEY=VALUE for each option that is not at its default.
struct GivenOptions {
  std::vector<std::string> entries;

  template <class T>
  void add(std::string_view key, const T& value, const T& usual) {
    if (value != usual) entries.push_back(fmt::format("{}={}", key, value));
  }
  template <class T>
  void add(std::string_view key, const std::optional<T>& value) {
    if (value) entries.push_back(fmt::format("{}={}", key, *value));
  }
};

void add_accuracy_options(GivenOptions& given, const AccuracyOptions& options) {
  const AccuracyOptions usual;
  given.add("calibration_samples", options.calibration_samples);
  given.add("noise_seed", options.first_seed, usual.first_seed);
  if (options.scales_columns) given.entries.emplace_back("weight_scale=column");
  if (options.age != usual.age)
    given.entries.push_back("age=" + format_amount(options.age.value(), Dimension::age));
  std::vector<std::string_view> ideal;
  for (std::size_t source = 0; source < options.ideal.size(); ++source) {
    if (options.ideal[source]) ideal.push_back(kErrorSourceNames.at(source));
  }
  if (!ideal.empty()) given.entries.push_back(fmt::format("ideal={}", fmt::join(ideal, "+")));
  given.add("diagnose", options.diagnosed_samples, usual.diagnosed_samples);
  given.add("max_loss", options.allowed_loss);
}

}  // namespace

std::string other_options_text(const RunOptions& options) {
  const RunOptions usual;
  const ModelSettings& model = options.reading.model;
  GivenOptions given;
  given.add("weight_group", model.weight_group);
  given.add("kv_bits", model.state_bits);
  given.add("routing_skew", model.routing.skew, usual.reading.model.routing.skew);
  given.add("routing_seed", model.routing.seed, usual.reading.model.routing.seed);
  given.add("keep_layout_ops", options.reading.keep_layout_ops, usual.reading.keep_layout_ops);
  if (options.deadline)
    given.entries.push_back("deadline=" +
                            format_amount(options.deadline->value(), Dimension::time));
  given.add("chunk", options.generation.chunk, usual.generation.chunk);
  given.add("exact", options.generation.exact, usual.generation.exact);
  add_accuracy_options(given, options.accuracy);
  return fmt::format("{}", fmt::join(given.entries, ";"));
}

void add_other_options(Row& row, const RunOptions& options) {
  row.add("other_options", other_options_text(options),
          "Options that have no column and are not at their defaults, such as `deadline=5 ms`, "
          "joined by `;`");
}

}  // namespace cimsim
