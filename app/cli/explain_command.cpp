#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/explain/conv_methods.h"
#include "app/explain/diagnosis.h"
#include "app/explain/explanation_text.h"
#include "arch/cost/provenance.h"
#include "common/text.h"

namespace cimsim {
namespace {

constexpr Count kDefaultTop = 3;

std::vector<std::string_view> explain_tables() { return {"diagnosis", "remedies", "budget"}; }

OpId op_named(const Graph& graph, const YamlNode& name) {
  std::vector<std::string_view> names;
  for (OpId op = 0; op < graph.op_count(); ++op) {
    if (graph.op(op).name == name.text()) return op;
    names.emplace_back(graph.op(op).name);
  }
  const auto nearest = nearest_name(name.text(), names);
  name.fail(fmt::format(
      "names {}, which is no operator of the workload; {}", excerpt(name.text()),
      nearest ? "did you mean " + *nearest + "?" : "cimsim inspect --table ops lists them"));
}

std::size_t group_named(const RunResult& result, const YamlNode& name) {
  const std::optional<Count> number = parse_integer(name.text());
  if (!number) return group_of(result.plan, op_named(*result.inputs.graph, name));
  const Count last = std::ssize(result.plan.groups) - 1;
  if (*number < 0 || *number > last) {
    name.fail(fmt::format("is {}, but this plan's groups run from 0 to {}", *number, last));
  }
  return static_cast<std::size_t>(*number);
}

Explanation explain_chosen(const RunInputs& inputs, const Arguments& arguments) {
  const bool span = arguments.has("--from") || arguments.has("--to");
  const auto one = arguments.find("--group");
  const auto top = arguments.find("--top");
  if ((span && (one || top)) || (one && top)) {
    throw InputError("--top, --group and --from with --to each choose the groups; keep one");
  }
  if (span) {
    // The span names operators of the graph that runs.
    const RunInputs settled = inputs.graph->has_open_methods ? run(inputs).inputs : inputs;
    const OpId from = op_named(*settled.graph, arguments.at("--from"));
    return explain_span(settled, from, op_named(*settled.graph, arguments.at("--to")));
  }
  const Count advised = top ? top->positive_integer() : kDefaultTop;
  RunResult result = run(inputs);
  const auto groups = one ? std::vector{group_named(result, *one)} : worst_first(result);
  return explain(std::move(result), groups, static_cast<std::size_t>(advised));
}

void add_remedy_files(Output& output, const Explanation& explanation) {
  if (!output.has_folder()) return;
  for (const GroupExplanation& explained : explanation.groups) {
    if (!explained.advice) continue;
    for (const Remedy& remedy : explained.advice->remedies) {
      if (remedy.mapping.empty()) continue;
      output.add_file(mapping_file_name(explained.group, remedy), remedy.mapping);
    }
  }
}

int explain_run(const Arguments& arguments) {
  const RunInputs inputs = load_inputs(read_run_options(arguments));
  refuse_throughput(inputs.options, "explain");
  Output output(arguments, explain_tables(), inputs.files);
  check_arch_file(output, inputs.chip->arch());
  tell("note", inputs.notes());
  tell("warning", chip_warnings(*inputs.chip));
  const Explanation explanation = explain_chosen(inputs, arguments);
  const std::vector<Table> tables = explanation_tables(explanation);
  add_replay_files(output, explanation.result);
  add_remedy_files(output, explanation);
  output.deliver(tables,
                 explanation_text(explanation, tables) + explain_methods(explanation.result));
  return 0;
}

}  // namespace

Subcommand explain_command() {
  const std::vector<Option> own = {
      {"--top", "N", "Simulate remedies for the N worst groups; default 3"},
      {"--group", "G", "Only this group: its number, or the name of an operator in it"},
      {"--from", "OP", "With --to: fuse what runs from this operator, and explain that group"},
      {"--to", "OP", "The last operator of that span"}};
  return {"explain", "Say why each group moves the bytes that it does, and what to change",
          "cimsim explain --workload resnet50.yaml --fusion naive",
          own + run_options() + output_options(explain_tables()), explain_run};
}

}  // namespace cimsim
