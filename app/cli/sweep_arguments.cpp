#include "app/cli/sweep_arguments.h"

#include "app/cli/run_arguments.h"
#include "app/sweep/workers.h"
#include "common/bundled.h"
#include "common/text.h"

namespace cimsim {
namespace {

/// The options that say what the sweep is, and that each Slurm job gets too.
std::vector<Option> describing_options() {
  const std::vector<Option> own = {
      {"--vary", "KEY=A,B,C", "Values, globs, or ranges: 1..8, 0.6V..1V:0.1V, 64KiB..4MiB:x2",
       Names::varied_key, true},
      {"--together", "KEY,KEY", "Varied keys that move in step", Names::sweep_key, true},
      {"--sample", "N", "Run N points, drawn at random"},
      {"--seed", "N", "Of the sample; default 1"},
      {"--require", "CONSTRAINT", "Such as 'area_mm2 <= 10'", {}, true},
      {"--allow-unbuildable", "", "Let chips that cannot be built be feasible"},
      {"--pareto", "GOAL,GOAL", "Such as min:area_mm2,max:tops"},
      {"--best", "GOAL", "Picks best.yaml; default max:system_tops_per_w"},
      {"--groups", "", "Also write each point's groups, to sweep_groups.csv"},
      {"--out", "DIR", "Holds the results and the finished points; default sweep", Names::folder},
      {"--jobs", "N", "Worker processes; default one for each core"},
      {"--timeout", "SECONDS", "Fail a point that takes longer"}};
  return own + options_of({Step::sweep}) + run_options() +
         options_of({Step::generation, Step::data, Step::accuracy, Step::scenario});
}

std::pair<std::string, std::string> key_and_values(const YamlNode& word) {
  const std::size_t equals = word.text().find('=');
  if (equals == std::string::npos) {
    word.fail("must have the form KEY=VALUE, not " + excerpt(word.text()));
  }
  return {std::string(trim(word.text().substr(0, equals))), word.text().substr(equals + 1)};
}

void read_fixed(const Arguments& arguments, SweepSpec& spec) {
  for (const RunOption& option : run_option_table()) {
    const std::string name(option.name);
    const std::string place = "--" + name;
    for (const YamlNode& word : arguments.all(place)) {
      auto [key, value] = option.repeatable ? key_and_values(word) : std::pair(name, word.text());
      if (option.repeatable && name != "set") key.insert(0, key_of_option(name) + ".");
      spec.fixed.push_back(Axis::fixed(SweepKey(key, place), value, place));
    }
  }
}

Shard read_shard(const YamlNode& word) {
  const std::vector<std::string> parts = split(word.text(), '/');
  const Count index = parse_integer(parts.front()).value_or(-1);
  const Count count = parse_integer(parts.back()).value_or(0);
  if (parts.size() != 2 || count < 1 || count > kMostSweepPoints || index < 0 || index > count) {
    word.fail("must be I/N with I from 0 to N, such as 2/8, not " + excerpt(word.text()));
  }
  return {index % count, count};
}

}  // namespace

std::vector<Option> sweep_options() {
  const std::vector<Option> file = {
      {"SWEEP", "[SWEEP]", "A sweep file, or a bundled name", Names::sweep}};
  const std::vector<Option> running = {
      format_option(),
      {"--dry-run", "", "Check everything and count the points"},
      {"--shard", "I/N", "Run every Nth point, from the Ith; write no table"},
      {"--merge", "", "Write the table from finished points; run none"},
      {"--slurm", "", "Submit the unfinished shards as a job array, and a merge"},
      {"--shards", "N", "For --slurm; default 100, or the cluster's limit"},
      {"--sbatch", "OPTION", "Passed to sbatch, as in --sbatch=--time=10", {}, true}};
  return file + describing_options() + running;
}

SweepSpec read_sweep_spec(const Arguments& arguments) {
  SweepSpec spec;
  read_fixed(arguments, spec);
  for (const YamlNode& word : arguments.all("--vary")) {
    const auto [key, values] = key_and_values(word);
    std::vector<std::string> items;
    for (const YamlNode& item : listed(YamlNode::scalar(values, "--vary", key))) {
      items.push_back(item.text());
    }
    spec.varied.emplace_back(SweepKey(key, "--vary"), items, "--vary");
  }
  spec.together = arguments.all("--together");
  spec.requirements = arguments.all("--require");
  spec.best = arguments.find("--best");
  if (const auto groups = arguments.find("--groups")) spec.groups = groups->boolean();
  if (const auto allow = arguments.find("--allow-unbuildable"))
    spec.allows_unbuildable = allow->boolean();
  if (const auto sample = arguments.find("--sample")) spec.sample = sample->positive_integer();
  if (const auto seed = arguments.find("--seed")) spec.seed = seed->integer();
  if (const auto pareto = arguments.find("--pareto")) spec.pareto = listed(*pareto);
  const auto file = arguments.find("SWEEP");
  if (file) spec = overridden(read_sweep_file(locate_file(Bundle::kSweeps, file->text())), spec);
  if (spec.varied.empty()) {
    throw InputError("nothing is varied; add --vary KEY=A,B or a sweep file");
  }
  return spec;
}

WorkOptions read_work_options(const Arguments& arguments) {
  WorkOptions options{.jobs = available_cores()};
  if (const auto jobs = arguments.find("--jobs")) options.jobs = jobs->positive_integer();
  if (const auto shard = arguments.find("--shard")) options.shard = read_shard(*shard);
  if (const auto timeout = arguments.find("--timeout")) {
    if (timeout->real() <= 0 || timeout->real() > 1e8) {
      timeout->fail("must be from 0 to 1e8 seconds");
    }
    options.timeout = Seconds(timeout->real());
  }
  return options;
}

SlurmOptions read_slurm_options(const Arguments& arguments) {
  SlurmOptions options{.jobs_given = arguments.has("--jobs")};
  if (const auto shards = arguments.find("--shards")) options.shards = shards->positive_integer();
  for (const YamlNode& word : arguments.all("--sbatch")) {
    if (!word.text().starts_with('-')) word.fail("takes one option, as in --sbatch=--time=10");
    options.sbatch_options.push_back(word.text());
  }
  if (const auto file = arguments.find("SWEEP")) options.words.push_back(file->text());
  for (const Option& option : describing_options()) {
    for (const YamlNode& word : arguments.all(option.name)) {
      if (option.value_name.empty()) {
        options.words.push_back(option.name + "=" + word.text());
      } else {
        options.words.insert(options.words.end(), {option.name, word.text()});
      }
    }
  }
  return options;
}

}  // namespace cimsim
