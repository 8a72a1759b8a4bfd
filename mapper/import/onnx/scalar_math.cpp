#include "mapper/import/onnx/scalar_math.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace cimsim::onnx_import {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

double truth(bool holds) { return holds ? 1 : 0; }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

const std::map<std::string_view, Unary>& unary_functions() {
  static const std::map<std::string_view, Unary> functions{
      {"abs", [](double x) { return std::abs(x); }},
      {"ceil", [](double x) { return std::ceil(x); }},
      {"cos", [](double x) { return std::cos(x); }},
      {"erf", [](double x) { return std::erf(x); }},
      {"exp", [](double x) { return std::exp(x); }},
      {"floor", [](double x) { return std::floor(x); }},
      {"hardswish", [](double x) { return x * std::clamp(x / 6 + 0.5, 0.0, 1.0); }},
      {"is_nan", [](double /*x*/) { return 0.0; }},
      {"log", [](double x) { return std::log(x); }},
      {"mish", [](double x) { return x * std::tanh(softplus(x)); }},
      {"neg", [](double x) { return -x; }},
      {"not", [](double x) { return truth(x == 0); }},
      {"reciprocal", [](double x) { return 1 / x; }},
      {"relu", [](double x) { return std::max(x, 0.0); }},
      {"relu6", [](double x) { return std::clamp(x, 0.0, 6.0); }},
      {"round", [](double x) { return std::nearbyint(x); }},
      {"rsqrt", [](double x) { return 1 / std::sqrt(x); }},
      {"sigmoid", sigmoid},
      {"sign", [](double x) { return truth(x > 0) - truth(x < 0); }},
      {"silu", [](double x) { return x * sigmoid(x); }},
      {"sin", [](double x) { return std::sin(x); }},
      {"softplus", softplus},
      {"softsign", [](double x) { return x / (1 + std::abs(x)); }},
      {"sqrt", [](double x) { return std::sqrt(x); }},
      {"tanh", [](double x) { return std::tanh(x); }},
  };
  return functions;
}

const std::map<std::string_view, Binary>& binary_functions() {
  static const std::map<std::string_view, Binary> functions{
      {"add", [](double a, double b) { return a + b; }},
      {"and", [](double a, double b) { return truth(a != 0 && b != 0); }},
      {"div", [](double a, double b) { return a / b; }},
      {"equal", [](double a, double b) { return truth(a == b); }},
      {"fmod", [](double a, double b) { return std::fmod(a, b); }},
      {"greater", [](double a, double b) { return truth(a > b); }},
      {"greater_equal", [](double a, double b) { return truth(a >= b); }},
      {"less", [](double a, double b) { return truth(a < b); }},
      {"less_equal", [](double a, double b) { return truth(a <= b); }},
      {"max", [](double a, double b) { return std::max(a, b); }},
      {"min", [](double a, double b) { return std::min(a, b); }},
      {"mod", [](double a, double b) { return a - b * std::floor(a / b); }},
      {"mul", [](double a, double b) { return a * b; }},
      {"or", [](double a, double b) { return truth(a != 0 || b != 0); }},
      {"pow", [](double a, double b) { return std::pow(a, b); }},
      {"prelu", [](double a, double b) { return a < 0 ? a * b : a; }},
      {"sub", [](double a, double b) { return a - b; }},
      {"xor", [](double a, double b) { return truth((a != 0) != (b != 0)); }},
  };
  return functions;
}

double gelu(double x, bool uses_tanh) {
  if (!uses_tanh) return 0.5 * x * (1 + std::erf(x / std::numbers::sqrt2));
  return 0.5 * x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

double compute_with_attributes(const Value& result, double x) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (result.op == "clip") {
    return std::min(std::max(x, result.real("min", -kInfinity)), result.real("max", kInfinity));
  }
  if (result.op == "hardsigmoid") {
    return std::clamp(x * result.real("alpha", 1.0 / 6) + result.real("beta", 0.5), 0.0, 1.0);
  }
  if (result.op == "gelu") return gelu(x, result.attributes.contains("approximate"));
  if (result.op == "cast") {
    return result.type.kind == ElementType::Kind::boolean ? truth(x != 0) : std::trunc(x);
  }
  return std::nan("");
}

}  // namespace

double compute_element(const Value& result, std::span<const double> operands) {
  if (result.op == "where" && !std::isnan(operands[0])) return operands[operands[0] != 0 ? 1 : 2];
  if (std::ranges::any_of(operands, [](double x) { return std::isnan(x); })) return std::nan("");
  if (const auto unary = unary_functions().find(result.op); unary != unary_functions().end()) {
    return unary->second(operands[0]);
  }
  if (const auto binary = binary_functions().find(result.op); binary != binary_functions().end()) {
    double value = operands[0];
    for (const double next : operands.subspan(1)) value = binary->second(value, next);
    return value;
  }
  return compute_with_attributes(result, operands[0]);
}

bool is_pointwise(std::string_view op) {
  return unary_functions().contains(op) || binary_functions().contains(op) ||
         is_one_of(op, {"where", "clip", "hardsigmoid", "gelu", "cast", "leaky_relu", "elu", "celu",
                        "selu", "thresholded_relu"});
}

}  // namespace cimsim::onnx_import
