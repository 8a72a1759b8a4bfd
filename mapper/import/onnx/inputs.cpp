#include "mapper/import/onnx/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/arithmetic.h"
#include "common/text.h"
#include "mapper/import/yaml/expression.h"

namespace cimsim::onnx_import {
namespace {

std::string listed(const std::vector<std::string>& items) {
  constexpr std::size_t kMost = 8;
  std::string text;
  for (std::size_t index = 0; index < std::min(items.size(), kMost); ++index) {
    if (index > 0) text += index + 1 == items.size() ? " and " : ", ";
    text += items[index];
  }
  return items.size() > kMost ? fmt::format("{} and {} more", text, items.size() - kMost) : text;
}

void append_once(std::vector<std::string>& items, const std::string& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

/// The terms of a symbol such as "past_length + 1".
std::vector<std::string> terms_of(const std::string& symbol) {
  std::vector<std::string> terms = cimsim::split(symbol, '+');
  for (std::string& term : terms) term = std::string(trim(term));
  std::erase(terms, "");
  return terms;
}

/// The names in a symbol such as "2*s0" or "(s1 - 1)//2".
std::vector<std::string> names_in(std::string symbol) {
  std::ranges::replace_if(
      symbol, [](char c) { return std::string_view("-*/%()").find(c) != std::string_view::npos; },
      '+');
  return terms_of(symbol);
}

class Binder {
 public:
  Binder(const Body& graph, const WorkloadOptions& options)
      : options_(&options), symbols_(options.params) {
    std::set<std::string> stored;
    for (const StoredTensor& tensor : graph.initializers) stored.insert(tensor.name);
    for (const Declaration& input : graph.inputs) {
      if (!stored.contains(input.name)) declared_.push_back(input);
    }
    if (declared_.empty()) throw InputError("the model has no inputs");
  }

  BoundInputs bind() {
    check_parameters();
    for (const auto& [name, shape] : options_->input_shapes) apply_shape(name, shape);
    if (!bind_named_batch()) bind_batch();
    for (const Declaration& input : declared_) default_leading_symbol(input);
    if (options_->step) bind_step(*options_->step);
    for (const Declaration& input : declared_) bound_.inputs.push_back(resolve(input));
    if (!unbound_.empty()) {
      throw InputError(fmt::format("nothing gives the size of {}; set {} with {}--input {}=SHAPE",
                                   listed(unbound_), unbound_.size() == 1 ? "it" : "them",
                                   has_unbound_symbol_ ? "--param NAME=VALUE or " : "",
                                   first_unbound_input_));
    }
    if (!defaulted_.empty()) {
      bound_.assumption = fmt::format("1 was assumed for {}; change that with --batch or --input",
                                      listed(defaulted_));
    }
    return std::move(bound_);
  }

 private:
  void check_parameters() const {
    std::vector<std::string> known;
    for (const Declaration& input : declared_) {
      for (const DeclaredAxis& axis : input.axes.value_or(std::vector<DeclaredAxis>{})) {
        for (const auto& terms : {names_in(axis.symbol), terms_of(axis.symbol)}) {
          for (const std::string& term : terms) {
            if (!parse_integer(term)) append_once(known, term);
          }
        }
      }
    }
    for (const auto& [name, value] : options_->params) {
      if (std::ranges::find(known, name) == known.end()) {
        throw InputError(fmt::format("--param {} is not a dynamic dimension of an input; {}",
                                     excerpt(name),
                                     known.empty() ? "it has none, so use --input or --batch"
                                                   : suggestion_among(name, known)));
      }
      if (value < 0) {
        throw InputError(
            fmt::format("--param {} is {}, but cannot be negative", excerpt(name), value));
      }
    }
  }

  void set_symbol(const std::string& symbol, Count value, const std::string& option) {
    const Count earlier = symbols_.try_emplace(symbol, value).first->second;
    if (earlier != value) {
      throw InputError(fmt::format("{} makes {} {}, but another option makes it {}", option,
                                   excerpt(symbol), value, earlier));
    }
  }

  void apply_shape(const std::string& name, const Shape& shape) {
    const auto input = std::ranges::find(declared_, name, &Declaration::name);
    const std::string option = "--input " + excerpt(name);
    if (input == declared_.end()) {
      std::vector<std::string> names(declared_.size());
      std::ranges::transform(declared_, names.begin(), &Declaration::name);
      throw InputError(option + " is not an input of the model; " + suggestion_among(name, names));
    }
    // Files made by hand declare no axes where they mean an unknown rank.
    if (input->axes && input->axes->empty() && shape == Shape{1}) return;
    if (!input->axes || input->axes->empty()) input->axes.emplace(shape.rank());
    if (std::ssize(*input->axes) != shape.rank()) {
      throw InputError(fmt::format("{} is {}, but the model's has {} axes", option,
                                   to_string(shape), input->axes->size()));
    }
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const std::string& symbol = (*input->axes)[axis].symbol;
      // Some exporters give unrelated axes one name, so two given shapes need not agree.
      if (options_->params.contains(symbol)) set_symbol(symbol, shape[axis], option);
      if (!symbol.empty()) symbols_.try_emplace(symbol, shape[axis]);
    }
  }

  const Shape* given_shape(const Declaration& input) const {
    const auto given = options_->input_shapes.find(input.name);
    return given == options_->input_shapes.end() ? nullptr : &given->second;
  }

  /// Sequence models may have their batch second, where only its name shows it.
  bool bind_named_batch() {
    if (!declared_[0].axes) return false;
    const std::vector<DeclaredAxis>& axes = *declared_[0].axes;
    const auto axis = std::ranges::find_if(axes, [](const DeclaredAxis& candidate) {
      return lower_case(candidate.symbol).find("batch") != std::string::npos;
    });
    if (axis == axes.end()) return false;
    const std::string& symbol = axis->symbol;
    if (options_->batch) set_symbol(symbol, *options_->batch, "--batch");
    if (symbols_.try_emplace(symbol, 1).second) append_once(defaulted_, symbol);
    bound_.named_batch = symbols_.at(symbol);
    leading_axes_are_batches_ = axis == axes.begin();
    chosen_batch_ = bound_.named_batch;
    return true;
  }

  /// Otherwise the batch is the first axis of the first input that has others too.
  void bind_batch() {
    const auto first = std::ranges::find_if(
        declared_, [](const Declaration& input) { return input.axes && input.axes->size() > 1; });
    std::optional<Count> batch = options_->batch;
    if (batch && (*batch < 1 || first == declared_.end())) {
      throw InputError("--batch must be at least 1, and needs an input with a batch axis");
    }
    if (first == declared_.end()) return;
    if (const Shape* given = given_shape(*first)) {
      if (batch && *batch != (*given)[0]) {
        throw InputError(fmt::format("--batch is {}, but --input {} is {}; give only one", *batch,
                                     excerpt(first->name), to_string(*given)));
      }
      batch = (*given)[0];
    }
    const DeclaredAxis& leading = first->axes->front();
    if (batch && !leading.symbol.empty()) set_symbol(leading.symbol, *batch, "--batch");
    chosen_batch_ = batch;
    if (batch && leading.extent) {
      bound_.stored_batch = *leading.extent;
      bound_.batch = *batch;
    }
  }

  /// Of an input with these many axes or more; empty if it has none, or that one is fixed.
  static std::string symbol_at(const Declaration& input, Count axis) {
    return input.axes && axis >= 0 && axis < std::ssize(*input.axes) ? (*input.axes)[axis].symbol
                                                                     : "";
  }

  /// Tokens are the second axis of the first input, and the past is a cache's last axis but one.
  /// What is left of the other inputs, such as a mask's length, covers both.
  void bind_step(const DecoderStep& step) {
    std::vector<Declaration> others;
    bool grows = false;
    for (const Declaration& input : declared_) {
      const Count rank = input.axes ? std::ssize(*input.axes) : 0;
      if (!is_cache(input.name, rank)) {
        others.push_back(input);
      } else if (const std::string past = symbol_at(input, rank - 2); !past.empty()) {
        set_symbol(past, step.past, "generate");
        grows = true;
      }
    }
    if (!grows || others.empty() || symbol_at(others[0], 1).empty()) {
      throw InputError(
          "generate needs a decoder whose tokens and cache both have a dynamic length");
    }
    set_symbol(symbol_at(others[0], 1), step.tokens, "generate");
    for (const Declaration& input : others) {
      const std::string last = symbol_at(input, input.axes ? std::ssize(*input.axes) - 1 : 0);
      const bool is_mask = lower_case(input.name).find("mask") != std::string::npos;
      if (is_mask && !last.empty() && !value_of(last)) symbols_[last] = step.past + step.tokens;
    }
  }

  void default_leading_symbol(const Declaration& input) {
    if (!leading_axes_are_batches_ || !input.axes || input.axes->empty()) return;
    const std::string& symbol = input.axes->front().symbol;
    if (symbol.empty() || value_of(symbol)) return;
    symbols_[symbol] = chosen_batch_.value_or(1);
    if (!chosen_batch_ || (bound_.named_batch == 1 && !options_->batch))
      append_once(defaulted_, symbol);
  }

  std::optional<Count> value_of(const std::string& symbol) const {
    if (symbols_.contains(symbol)) return symbols_.at(symbol);
    Count sum = 0;
    for (const std::string& term : terms_of(symbol)) {
      const std::optional<Count> value =
          symbols_.contains(term) ? symbols_.at(term) : parse_integer(term);
      if (!value) return evaluated(symbol);
      sum = checked_add(sum, *value);
    }
    return sum;
  }

  /// PyTorch's exporter writes the sizes that follow from others as arithmetic.
  std::optional<Count> evaluated(const std::string& symbol) const {
    try {
      return evaluate_integer(YamlNode::scalar(symbol, "", ""),
                              {{symbols_.begin(), symbols_.end()}});
    } catch (const InputError&) {
      return std::nullopt;  // it is reported with the other sizes that nothing gives
    }
  }

  Count unbound(const Declaration& input, const std::string& what) {
    if (unbound_.empty()) first_unbound_input_ = valid_name(input.name);
    append_once(unbound_, what);
    return 1;
  }

  static std::string valid_name(const std::string& name) {
    const std::string quoted = excerpt(name);
    return quoted.substr(1, quoted.size() - 2) == name ? name : quoted;
  }

  Count resolve_axis(const Declaration& input, Count index) {
    const DeclaredAxis& axis = (*input.axes)[index];
    if (axis.extent) {
      const bool is_batch =
          index == 0 && input.axes->size() > 1 && axis.extent == bound_.stored_batch;
      return is_batch ? bound_.batch : *axis.extent;
    }
    if (!axis.symbol.empty()) {
      if (const std::optional<Count> value = value_of(axis.symbol)) return *value;
      has_unbound_symbol_ = true;
      return unbound(input, axis.symbol);
    }
    if (axis.is_zero && index == std::ssize(*input.axes) - 2 && is_cache(input.name, index + 2))
      return 0;
    const std::string what = fmt::format("axis {} of {}", index, excerpt(input.name));
    if (index > 0) return unbound(input, what);
    if (!chosen_batch_) append_once(defaulted_, what);
    return chosen_batch_.value_or(1);
  }

  BoundInput resolve(const Declaration& input) {
    try {
      if (!input.is_tensor) throw InputError("it is not a tensor, and only tensors are supported");
      BoundInput bound{.name = input.name, .type = ElementType::from_code(input.type_code)};
      if (const Shape* given = given_shape(input); given != nullptr && !input.axes->empty()) {
        bound.dims.assign(given->begin(), given->end());
      } else if (!input.axes) {
        unbound(input, "input " + excerpt(input.name));
      } else {
        for (Count axis = 0; axis < std::ssize(*input.axes); ++axis) {
          bound.dims.push_back(resolve_axis(input, axis));
        }
      }
      to_shape(bound.dims);
      if (element_count(bound.dims) == 0 && !is_cache(input.name, std::ssize(bound.dims))) {
        throw InputError(fmt::format("shape {} is empty", describe(bound.dims)));
      }
      return bound;
    } catch (const InputError& error) {
      throw InputError("input " + excerpt(input.name), error.what());
    }
  }

  const WorkloadOptions* options_;
  std::vector<Declaration> declared_;
  std::map<std::string, Count> symbols_;
  std::optional<Count> chosen_batch_;
  std::vector<std::string> defaulted_;
  std::vector<std::string> unbound_;
  std::string first_unbound_input_;
  bool has_unbound_symbol_ = false;
  bool leading_axes_are_batches_ = true;
  BoundInputs bound_;
};

}  // namespace

BoundInputs bind_inputs(const Body& graph, const WorkloadOptions& options) {
  return Binder(graph, options).bind();
}

bool is_cache(const std::string& name, Count rank) {
  const std::string lower = lower_case(name);
  const auto has = [&](const char* word) { return lower.find(word) != std::string::npos; };
  if (rank < 3 || has("mask")) return false;
  // A forecaster's "past_values" is a time series with three axes, and no cache.
  if (lower == "past_values" || has("past_time") || has("past_observed")) return rank > 3;
  return lower.starts_with("past") || lower.starts_with("present") || has("cache") ||
         has("key_values");
}

}  // namespace cimsim::onnx_import
