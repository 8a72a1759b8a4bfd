#include "app/explain/explanation_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <functional>

#include "app/explain/diagnosis.h"
#include "app/explain/wording.h"
#include "app/report/headline.h"
#include "app/report/run_tables.h"
#include "app/report/table.h"
#include "common/text.h"
#include "driver/roofline.h"

namespace cimsim {
namespace {

/// The usual rule keeps a footprint under this share of the SRAM.
constexpr double kSafeShare = 0.8;
constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kLabelWidth = 14;

/// Breaks the text into lines; the first starts with `lead`, and the others are indented as far.
std::string wrapped(const std::string& lead, const std::string& text) {
  std::string lines;
  std::string line = lead;
  for (const std::string& word : split(printable(text), ' ')) {
    if (line.size() > lead.size() && line.size() + word.size() >= kLineWidth) {
      lines += line + '\n';
      line.assign(lead.size(), ' ');
    }
    line += (line.size() > lead.size() ? " " : "") + word;
  }
  return lines + line + '\n';
}

std::string item(std::string_view label, const std::string& text) {
  return wrapped(fmt::format("  {:<{}}", label, kLabelWidth - 2), text);
}

std::string footprint_text(const FootprintParts& footprint, Bytes sram) {
  const std::array<std::pair<const char*, Bytes>, 7> parts{
      {{"inputs", footprint.inputs},
       {"weights", footprint.weights},
       {"parameters", footprint.parameters},
       {"intermediates", footprint.intermediates},
       {"partial sums", footprint.partial_sums},
       {"outputs", footprint.outputs},
       {"kept tensors", footprint.kept}}};
  std::string list;
  for (const auto& [part, size] : parts) {
    if (size == Bytes(0)) continue;
    list += fmt::format("{} {} {}", list.empty() ? ":" : ",", part, capacity_text(size));
  }
  const Bytes line(static_cast<Count>(sram.real() * kSafeShare));
  return fmt::format("{}, {} of the SRAM and {} its 80% line of {}{}",
                     capacity_text(footprint.total), percent(footprint.total / sram),
                     footprint.total > line ? "over" : "under", capacity_text(line), list);
}

/// Other runs of a group's operators, each with its heading.
using Baselines = std::vector<std::pair<std::string, Tally>>;

/// `figure` gives a tally's bytes or seconds.
template <class Figure>
std::vector<std::string> traffic_row(const std::string& label, const Tally& own,
                                     const Baselines& others, Figure figure,
                                     std::string_view unit) {
  const bool is_sum = !label.starts_with(' ');
  std::vector<std::string> row{std::string(kLabelWidth, ' ') + label,
                               with_prefix(figure(own), unit)};
  for (const auto& [heading, other] : others) {
    row.push_back(with_prefix(figure(other), unit));
    row.push_back(is_sum ? signed_change(figure(own), figure(other)) : "");
  }
  return row;
}

std::string traffic_text(const Tally& tally, const Baselines& others, Hertz clock) {
  TextRows rows = {{"  DDR", "this group"}};
  Traffic anywhere = tally.traffic;
  for (const auto& [heading, other] : others) {
    rows[0].insert(rows[0].end(), {heading, ""});
    anywhere += other.traffic;
  }
  const auto add = [&](const std::string& label, auto bytes) {
    const auto figure = [&](const Tally& of) { return bytes(of.traffic).real(); };
    rows.push_back(traffic_row(label, tally, others, figure, "B"));
  };
  const auto add_causes = [&](bool reads) {
    for (std::size_t index = 0; index < kCauseNames.size(); ++index) {
      const auto cause = static_cast<Cause>(index);
      if (is_read(cause) != reads || anywhere[cause] == Bytes(0)) continue;
      const std::string_view label = name(cause).substr(name(cause).find('_') + 1);
      add(fmt::format("  {}", label), [cause](const Traffic& traffic) { return traffic[cause]; });
    }
  };
  add("read", std::mem_fn(&Traffic::read));
  add_causes(true);
  add("written", std::mem_fn(&Traffic::written));
  add_causes(false);
  add("total", std::mem_fn(&Traffic::total));
  const auto seconds = [clock](const Tally& of) { return (of.cycles / clock).value(); };
  rows.push_back(traffic_row("time", tally, others, seconds, "s"));
  return aligned(rows, "lrrrrr");
}

std::string baselines_text(const Tally& tally, const GroupExplanation& explained, Hertz clock) {
  const std::string unfused = traffic_text(tally, {{"unfused", explained.unfused}}, clock);
  if (!explained.pattern) return unfused + item("Pattern", "It cannot be mapped on this chip.");
  const auto& [groups, own, pattern] = *explained.pattern;
  if (groups.size() == 1)
    return traffic_text(tally, {{"unfused", explained.unfused}, {"pattern", pattern}}, clock);
  return unfused +
         item("Pattern",
              fmt::format("It fuses across this group's ends. Groups {} together move {} against "
                          "its {} ({}), and take {} against its {} ({})",
                          fmt::join(groups, ", "), amount(own.traffic.total()),
                          amount(pattern.traffic.total()),
                          signed_change(own.traffic.total().real(), pattern.traffic.total().real()),
                          with_prefix((own.cycles / clock).value(), "s"),
                          with_prefix((pattern.cycles / clock).value(), "s"),
                          signed_change(own.cycles.real(), pattern.cycles.real())));
}

std::string reuse_text(const Traffic& own, const Traffic& unfused) {
  const auto times = [](double reads) { return reads == 0 ? "never" : rounded(reads) + "x"; };
  return fmt::format("DDR reads of each input: {} (unfused: {}); of each weight: {} (unfused: {})",
                     times(reads_per_input_byte(own)), times(reads_per_input_byte(unfused)),
                     times(reads_per_weight_byte(own)), times(reads_per_weight_byte(unfused)));
}

std::string use_text(const RunResult& result, const Table& diagnosis, std::size_t row) {
  const auto figure = [&](std::string_view column) { return diagnosis.number(row, column); };
  const auto share = [&](std::string_view column) { return percent(figure(column)); };
  std::string text;
  std::string intensity;
  if (figure("ddr_total_bytes") > 0) {
    if (!result.inputs.chip->arch().ddr.is_port()) {
      text = item("Bursts", fmt::format("{} of the bytes on the bus are useful; {} row hits",
                                        share("ddr_burst_efficiency"), share("ddr_row_hit_rate")));
    }
    intensity = fmt::format("; {} operations a DDR byte, where the chip's ridge is {}",
                            rounded(figure("operations_per_byte")),
                            rounded(ridge_point(*result.inputs.graph, *result.inputs.chip)));
  }
  text += item("Bound", diagnosis.text(row, "bound") + intensity);
  return text +
         item("Time", fmt::format("computing {}, launching {}; macros idle {}, vector lanes {}",
                                  share("compute_time_fraction"),
                                  percent(ratio(figure("launch_cycles"), figure("cycles"))),
                                  share("macro_idle_fraction"), share("vector_idle_fraction")));
}

std::string remedies_text(const RunResult& result, const std::vector<Remedy>& remedies) {
  const Tally& before = result.counters.total;
  std::string text;
  for (const Remedy& remedy : remedies) {
    const Tally& after = remedy.total;
    text += item(text.empty() ? "Remedies" : "", remedy.kind + ": " + remedy.action);
    text += item(
        "",
        fmt::format("-> network: DDR {} ({}), time {}, energy {}{}", amount(after.traffic.total()),
                    signed_change(after.traffic.total().real(), before.traffic.total().real()),
                    signed_change(after.cycles.real(), before.cycles.real()),
                    signed_change(remedy.price.energy.value(), result.price.total.energy.value()),
                    remedy.spill_count > 0 ? "; the group then spills" : ""));
  }
  return text;
}

std::string group_text(const Explanation& explanation, const Table& diagnosis, std::size_t row) {
  const RunResult& result = explanation.result;
  const Arch& arch = result.inputs.chip->arch();
  const auto& [group, unfused, pattern, advice] = explanation.groups[row];
  const Tally& tally = result.counters.groups[group];
  const auto cell = [&](std::string_view column) { return diagnosis.text(row, column); };
  const std::string trap = cell("trap") == "none" ? "no trap" : cell("trap");
  return fmt::format("\nGroup {}: {}\n", group, printable(shortened_list(cell("op_names")))) +
         item("Diagnosis", trap + ". " + cell("diagnosis")) +
         item("Tiles", cell("tile_count") + " of " + cell("tile")) +
         item("Footprint", footprint_text(result.group(group).footprint, result.network->sram())) +
         baselines_text(tally, explanation.groups[row], arch.clock) +
         item("Reuse", reuse_text(tally.traffic, unfused.traffic)) +
         use_text(result, diagnosis, row) + item("Why it ends", advice->seam) +
         (advice->remedies.empty() && cell("trap") != "none"
              ? item("Remedies",
                     "None on this chip: it has its best schedule, and no place to cut.")
              : remedies_text(result, advice->remedies));
}

std::string budget_text(const Table& budget) {
  const auto figure = [&](std::string_view column) { return rounded(budget.number(0, column)); };
  const double share = budget.number(0, "budget_fraction");
  return fmt::format("\nBandwidth budget at {} fps\n", budget.text(0, "fps")) +
         item("Needed",
              fmt::format("{} GB/s: {} read and {} written; {} with whole bursts",
                          figure("required_total_gb_per_s"), figure("required_read_gb_per_s"),
                          figure("required_write_gb_per_s"), figure("required_bus_gb_per_s"))) +
         item("Delivered",
              fmt::format("{} GB/s on one long read, of a peak of {}",
                          figure("ddr_sustained_gb_per_s"), figure("ddr_peak_gb_per_s"))) +
         item(
             "Verdict",
             fmt::format("{} the budget, at {} of it; {} inferences/s {} the frame rate",
                         share <= 1 ? "within" : "OVER", percent(share), figure("inferences_per_s"),
                         budget.text(0, "meets_fps") == "true" ? "meet" : "MISS"));
}

}  // namespace

std::string explanation_text(const Explanation& explanation, const std::vector<Table>& tables) {
  const Table run = single_row("summary", identity_row(explanation.result.inputs));
  const Assignment& assignment = explanation.result.plan.assignment;
  std::string text = title(run, assignment.warm, assignment.replicas) +
                     fmt::format("fusion {}, tiling {}, objective {}\n\n", run.text(0, "fusion"),
                                 run.text(0, "tiling"), run.text(0, "objective")) +
                     wrapped("", run_verdict(explanation.result));
  std::size_t row = 0;
  for (; row < explanation.groups.size() && explanation.groups[row].advice; ++row) {
    text += group_text(explanation, tables.front(), row);
  }
  if (row < explanation.groups.size()) {
    text += fmt::format("\nShown, worst first: {} of {} groups; --top or --group shows others.\n",
                        row, explanation.groups.size());
  }
  return text + budget_text(tables.back());
}

}  // namespace cimsim
