#include "app/sweep/questions.h"

#include <algorithm>

namespace cimsim {
namespace {

YamlNode default_goal(const char* text) { return YamlNode::scalar(text, "", "the goal"); }

bool has_labels(const Space& space) {
  return space.options(space.varying(0, 0)).accuracy.labels.has_value();
}

/// Every point would have an empty cell, and so fail or tie.
void refuse_top1_without_labels(const SweepSpec& spec, const Space& space) {
  std::vector<YamlNode> texts = spec.requirements;
  texts.insert(texts.end(), spec.pareto.begin(), spec.pareto.end());
  if (spec.best) texts.push_back(*spec.best);
  for (const YamlNode& text : texts) {
    if (space.command() == RunCommand::accuracy && !has_labels(space) &&
        text.text().find("top1") != std::string::npos)
      text.fail("asks for top-1, which needs labels; add them, or use agreement_percent");
  }
}

std::vector<const char*> usual_front(const Space& space) {
  if (space.command() == RunCommand::generate)
    return {"min:area_mm2", "min:energy_per_token_mj", "max:tokens_per_s"};
  if (space.command() == RunCommand::scenario) return {"min:area_mm2", "min:power_w"};
  if (space.command() == RunCommand::run)
    return {"min:area_mm2", "max:system_tops_per_w", "max:inferences_per_s"};

  return {"max:system_tops_per_w", has_labels(space) ? "max:top1_percent" : "min:logit_error"};
}

const char* usual_best(const Space& space) {
  if (space.command() == RunCommand::scenario) return "min:power_w";
  return space.command() == RunCommand::generate ? "max:tokens_per_s" : "max:system_tops_per_w";
}

}  // namespace

Questions::Questions(const SweepSpec& spec, const SweepLayout& layout)
    : best(spec.best.value_or(default_goal(usual_best(layout.space()))), layout.sample()) {
  refuse_top1_without_labels(spec, layout.space());
  for (const YamlNode& text : spec.requirements) requirements.emplace_back(text, layout.sample());
  const auto require_unless_stated = [&](const char* text) {
    const Requirement usual(default_goal(text), layout.sample());
    if (std::ranges::count(requirements, usual.column(), &Requirement::column) == 0)
      requirements.push_back(usual);
  };
  if (layout.space().command() == RunCommand::scenario) {
    require_unless_stated("meets_deadlines == true");
  } else if (layout.space().command() != RunCommand::generate) {
    requirements.emplace_back(default_goal("meets_deadline != false"), layout.sample());
  }
  require_unless_stated("other_traffic_meets_rate == true");
  if (!spec.allows_unbuildable) require_unless_stated("buildable == true");
  for (const YamlNode& text : spec.pareto) pareto.emplace_back(text, layout.sample());
  if (!pareto.empty()) return;
  for (const char* text : usual_front(layout.space())) {
    pareto.emplace_back(default_goal(text), layout.sample());
  }
}

bool Questions::is_feasible(const std::vector<Value>& row) const {
  return std::ranges::all_of(requirements, [&row](const auto& each) { return each.holds(row); });
}

std::vector<double> Questions::costs(const std::vector<Value>& row) const {
  std::vector<double> costs;
  costs.reserve(pareto.size());
  for (const Goal& goal : pareto) costs.push_back(goal.cost(row));
  return costs;
}

}  // namespace cimsim
