#include "app/options/accuracy_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "arch/file/amount.h"
#include "common/text.h"

namespace cimsim {
namespace {

constexpr Count kMostSeeds = 10'000;
constexpr Count kLargestSeed = Count{1} << 62;
constexpr Count kMostSamples = Count{1} << 40;

Count whole_between(const YamlNode& value, Count least, Count most) {
  if (value.integer() < least || value.integer() > most)
    value.fail(fmt::format("must be from {} to {}, not {}", least, most, excerpt(value.text())));
  return value.integer();
}

/// A sweep cuts its values at commas, so a plus joins names too.
void read_ideal(RunOptions& options, const YamlNode& value) {
  std::vector<std::string_view> words(kErrorSourceNames.begin(), kErrorSourceNames.end());
  words.insert(words.end(), {"all", "none"});
  std::string text = value.text();
  std::ranges::replace(text, '+', ',');
  ErrorSources& ideal = options.accuracy.ideal;
  for (const std::string& name : split(text, ',')) {
    const std::size_t word =
        YamlNode::scalar(std::string(trim(name)), value.place(), value.key()).choice(words);
    if (word < ideal.size()) ideal.set(word);
    if (words[word] == "all") ideal.set();
  }
}

void read_age(RunOptions& options, const YamlNode& value) {
  options.accuracy.age = Seconds(read_amount(value, Dimension::age));
  if (options.accuracy.age < Seconds(0))
    value.fail("must not be below 0, as " + excerpt(value.text()) + " is");
}

void read_allowed_loss(RunOptions& options, const YamlNode& value) {
  if (value.real() < 0 || value.real() > 100)
    value.fail("must be from 0 to 100 points, not " + excerpt(value.text()));
  options.accuracy.allowed_loss = value.real();
}

}  // namespace

std::vector<RunOption> accuracy_option_table() {
  using O = RunOptions&;
  using V = const YamlNode&;
  const std::vector<std::string_view> scales{"layer", "column"};
  return {
      {"data", "FILE", "Samples, in a .npy, .npz or IDX file; default: seeded ones", Step::data,
       Names::file, [](O o, V v) { o.accuracy.data = v.text(); }},
      {"labels", "FILE", "The right class of each sample", Step::data, Names::file,
       [](O o, V v) { o.accuracy.labels = v.text(); }},
      {"calibration", "FILE", "Samples that set the ranges; default: the first 200 of the data",
       Step::data, Names::file, [](O o, V v) { o.accuracy.calibration = v.text(); }},
      {"samples", "N", "Run only the first N samples", Step::data, Schema::whole(1),
       [](O o, V v) { o.accuracy.samples = whole_between(v, 1, kMostSamples); }},
      {"calibration-samples", "N", "Calibrate on only the first N samples", Step::data,
       Schema::whole(1),
       [](O o, V v) { o.accuracy.calibration_samples = whole_between(v, 1, kMostSamples); }},
      {"seeds", "N", "Chips to program, each with errors of its own; default 1", Step::accuracy,
       Schema::whole(1), [](O o, V v) { o.accuracy.seeds = whole_between(v, 1, kMostSeeds); }},
      {"noise-seed", "N", "That of the first of those chips; default 1", Step::accuracy,
       Schema::whole(0),
       [](O o, V v) { o.accuracy.first_seed = whole_between(v, 0, kLargestSeed); }},
      {"weight-scale", "layer|column", "What shares one scale of the weights; default layer",
       Step::accuracy, Schema::choice(scales),
       [](O o, V v) { o.accuracy.scales_columns = v.choice({"layer", "column"}) == 1; }},
      {"age", "TIME", "Since resident weights were written, such as 30days; default 0s",
       Step::accuracy, Schema::string(), read_age},
      {"ideal", "A,B", "Switch off adc, programming, read, on-off, drift, stuck, wire or all",
       Step::accuracy, Schema::string(), read_ideal},
      {"diagnose", "N", "Samples on which each error is switched off in turn; default 100",
       Step::accuracy, Schema::whole(0),
       [](O o, V v) { o.accuracy.diagnosed_samples = whole_between(v, 0, kMostSamples); }},
      {"max-loss", "POINTS", "Find the fewest ADC bits that lose at most so much top-1",
       Step::accuracy, Schema::real(0, 100), read_allowed_loss},
  };
}

}  // namespace cimsim
