#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "sim/reference/kernels.h"

namespace cimsim {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);
using Values = std::vector<double>;

double truth(bool holds) { return holds ? 1 : 0; }
double bounded(double x, double low, double high) { return smaller(larger(x, low), high); }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return larger(x, 0) + std::log1p(std::exp(-std::abs(x))); }
double gelu(double x) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; }
double tanh_gelu(double x) {
  return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
}
double leak(double x, double slope) { return x < 0 ? slope * x : x; }
double elu(double x, double alpha) { return x < 0 ? alpha * std::expm1(x) : x; }

const std::map<std::string_view, Unary>& unary_functions() {
  static const std::map<std::string_view, Unary> functions{
      {"expand", [](double x) { return x; }},
      {"relu6", [](double x) { return bounded(x, 0, 6); }},
      {"sigmoid", sigmoid},
      {"tanh", [](double x) { return std::tanh(x); }},
      {"silu", [](double x) { return x * sigmoid(x); }},
      {"hardswish", [](double x) { return x * bounded(x + 3, 0, 6) / 6; }},
      {"mish", [](double x) { return x * std::tanh(softplus(x)); }},
      {"softplus", softplus},
      {"softsign", [](double x) { return x / (1 + std::abs(x)); }},
      {"erf", [](double x) { return std::erf(x); }},
      {"exp", [](double x) { return std::exp(x); }},
      {"log", [](double x) { return std::log(x); }},
      {"sqrt", [](double x) { return std::sqrt(x); }},
      {"rsqrt", [](double x) { return 1 / std::sqrt(x); }},
      {"reciprocal", [](double x) { return 1 / x; }},
      {"neg", [](double x) { return -x; }},
      {"abs", [](double x) { return std::abs(x); }},
      {"sign", [](double x) { return truth(x > 0) - truth(x < 0); }},
      {"floor", [](double x) { return std::floor(x); }},
      {"ceil", [](double x) { return std::ceil(x); }},
      {"round", [](double x) { return std::nearbyint(x); }},
      {"sin", [](double x) { return std::sin(x); }},
      {"cos", [](double x) { return std::cos(x); }},
      {"not", [](double x) { return truth(x == 0); }},
      {"is_nan", [](double x) { return truth(std::isnan(x)); }},
  };
  return functions;
}

const std::map<std::string_view, Binary>& binary_functions() {
  static const std::map<std::string_view, Binary> functions{
      {"add", [](double a, double b) { return a + b; }},
      {"sub", [](double a, double b) { return a - b; }},
      {"mul", [](double a, double b) { return a * b; }},
      {"div", [](double a, double b) { return a / b; }},
      {"pow", [](double a, double b) { return std::pow(a, b); }},
      {"mod", [](double a, double b) { return a - b * std::floor(a / b); }},
      {"fmod", [](double a, double b) { return std::fmod(a, b); }},
      {"min", smaller},
      {"max", larger},
      {"prelu", leak},
      {"equal", [](double a, double b) { return truth(a == b); }},
      {"less", [](double a, double b) { return truth(a < b); }},
      {"less_equal", [](double a, double b) { return truth(a <= b); }},
      {"greater", [](double a, double b) { return truth(a > b); }},
      {"greater_equal", [](double a, double b) { return truth(a >= b); }},
      {"and", [](double a, double b) { return truth(a != 0 && b != 0); }},
      {"or", [](double a, double b) { return truth(a != 0 || b != 0); }},
      {"xor", [](double a, double b) { return truth((a != 0) != (b != 0)); }},
  };
  return functions;
}

std::function<double(double)> function_with_alpha(const Call& call) {
  const double alpha = call.real("alpha");
  if (call.is("leaky_relu")) return [=](double x) { return leak(x, alpha); };
  if (call.is("elu")) return [=](double x) { return elu(x, alpha); };
  if (call.is("celu")) return [=](double x) { return alpha * elu(x / alpha, 1); };
  if (call.is("selu"))
    return [=, gamma = call.real("gamma")](double x) { return gamma * elu(x, alpha); };
  if (call.is("hardsigmoid")) {
    return [=, beta = call.real("beta")](double x) { return bounded(alpha * x + beta, 0, 1); };
  }
  ensure(call.is("thresholded_relu"), "an element-wise type has no arithmetic");
  return [=](double x) { return x <= alpha ? 0 : x; };
}

Unary conversion(const std::string& to) {
  if (to == "integer") return [](double x) { return std::trunc(x); };
  if (to == "boolean") return [](double x) { return truth(x != 0); };
  return [](double x) { return x; };
}

std::function<double(double)> function_of_one(const Call& call) {
  if (const auto plain = unary_functions().find(call.op.type); plain != unary_functions().end()) {
    return plain->second;
  }
  if (call.op.attributes.contains("value")) {
    return [function = binary_functions().at(call.op.type), value = call.real("value")](double x) {
      return function(x, value);
    };
  }
  if (call.is("gelu")) return call.word("approximate") == "tanh" ? tanh_gelu : gelu;
  if (call.is("cast")) return conversion(call.word("to"));
  if (call.is("clip")) {
    return [low = call.real("min"), high = call.real("max")](double x) {
      return bounded(x, low, high);
    };
  }
  if (call.is("quantise")) {
    return [step = call.real("step"), low = call.real("min"), high = call.real("max")](double x) {
      return step * bounded(std::nearbyint(x / step), low, high);
    };
  }
  if (call.is("scale")) {
    return [factor = call.real("factor"), offset = call.real("offset")](double x) {
      return x * factor + offset;
    };
  }
  return function_with_alpha(call);
}

Values select(const Call& call, const Region& outputs) {
  Values chosen = call.broadcast(0, outputs);
  const Values when_true = call.broadcast(1, outputs);
  const Values when_false = call.broadcast(2, outputs);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = chosen[i] != 0 ? when_true[i] : when_false[i];
  }
  return chosen;
}

Block hide_later_keys(const Call& call, const Region& outputs) {
  // It is finite, so that a block of keys that are all hidden still has a maximum.
  constexpr double kHidden = -1e9;
  const Count past = call.integer("past");
  const Count window = call.integer("window");
  return call.tabulate(outputs, [&](const Index& index) {
    const Count age = past + index[index.rank() - 2] - index[index.rank() - 1];
    const double score = call.block(0).at(index);
    return age < 0 || (window > 0 && age >= window) ? kHidden : score;
  });
}

Values compute(const Call& call, const Region& outputs) {
  if (call.is("where")) return select(call, outputs);
  if (call.is("embedding")) {
    // The rows are already selected, but that took the indices.
    Picks indices = picks_of(outputs);
    indices.resize(static_cast<std::size_t>(call.input(0).shape.rank()));
    positions_of(call.block(0), indices);
    return call.broadcast(1, outputs);
  }
  Values x = call.broadcast(0, outputs);
  const auto apply = [&x](const Values& other, auto function) {
    std::ranges::transform(x, other, x.begin(), function);
  };
  const int last = call.operand_count() - 1;
  if (call.is("batchnorm") || call.is("bias_add")) {
    if (call.is("batchnorm")) apply(call.along(1, call.axis(), outputs), std::multiplies());
    apply(call.along(last, call.axis(), outputs), std::plus());
  } else if (call.is("relu")) {
    // The commonest of all, without a call or a branch for each element. A NaN stays.
    for (double& value : x) value = std::max(value, 0.0);
  } else if (last == 0) {
    std::ranges::transform(x, x.begin(), function_of_one(call));
  } else {
    for (int index = 1; index <= last; ++index) {
      apply(call.broadcast(index, outputs), binary_functions().at(call.op.type));
    }
  }
  return x;
}

}  // namespace

Block evaluate_elementwise(const Call& call, const Region& outputs) {
  if (call.is("causal_mask")) return hide_later_keys(call, outputs);
  return {call.result().name, outputs, compute(call, outputs)};
}

}  // namespace cimsim
