#include "libceed/qfunction.hpp"

#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "common/failure.hpp"
#include "common/variables.hpp"
#include "libceed/folders.hpp"

namespace semtune::ceed {
namespace {

using Lines = std::vector<std::string>;

bool is_identifier(const std::string& name) {
  return !name.empty() && adapter::lower_case(name).find_first_not_of(
                              "abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

// A gradient has all components along one direction, and then those along the next.
std::string term_of(const Side& side, const char* prefix, const Argument& argument, int value) {
  const Operand& operand = side.operands[argument.operand];
  const int components = operand.space->components;
  std::string term = fmt::format("{}{}[{}]", prefix, argument.operand, value % components);
  if (argument.mode == CEED_EVAL_GRAD) return fmt::format("{}.{}", term, "rst"[value / components]);
  if (operand.lx == 0) return term;
  return term + (prefix[0] == 'i' ? ".value" : ".direct");
}

std::string parameters_of(const Description& op, std::size_t context_words) {
  Lines list{"const Node& node"};
  for (int n = 0; const Operand& output : op.outputs.operands)
    list.push_back(fmt::format("{} (&out{})[{}]", output.lx > 0 ? "Output" : "real", n++,
                               output.space->components));
  for (int n = 0; const Operand& input : op.inputs.operands)
    list.push_back(fmt::format("const {} (&in{})[{}]", input.lx > 0 ? "Field" : "real", n++,
                               input.space->components));
  if (context_words > 0) list.push_back(fmt::format("const Context<{}>& context", context_words));
  return fmt::format("{}", fmt::join(list, ", "));
}

std::string arrays_for_call(const Description& op) {
  std::string text;
  std::string in;
  std::string out;
  for (int n = 0; const Argument& input : op.inputs.arguments) {
    text += fmt::format("  const real given{}[] = {{", n);
    for (int value = 0; value < input.size; ++value) {
      text += fmt::format(
          "real({}) * {}, ", input.scale,
          input.mode == CEED_EVAL_WEIGHT ? "node.w3" : term_of(op.inputs, "in", input, value));
    }
    text += "};\n";
    in += fmt::format("given{}, ", n++);
  }
  for (int n = 0; const Argument& output : op.outputs.arguments) {
    text += fmt::format("  real result{}[{}] = {{}};\n", n, output.size);
    out += fmt::format("result{}, ", n++);
  }
  return fmt::format("{}  const real* const in[] = {{{}}};\n  real* const out[] = {{{}}};\n", text,
                     in, out);
}

// Adding to a term that is still 0 would cost an instruction.
std::string results_of_call(const Side& outputs) {
  std::string text;
  std::set<std::string> assigned;
  for (int n = 0; const Argument& output : outputs.arguments) {
    for (int value = 0; value < output.size; ++value) {
      const std::string term = term_of(outputs, "out", output, value);
      const bool is_zero = outputs.operands[output.operand].lx > 0 && assigned.insert(term).second;
      text += fmt::format("  {} {} real({}) * result{}[{}];\n", term,
                          is_zero ? "=" : "+=", output.scale, n, value);
    }
    ++n;
  }
  return text;
}

std::string macros_for(const Lines& defines) {
  std::string text = fmt::format("#define CEED_SCALAR_IS_FP{}\n", 8 * sizeof(CeedScalar));
  for (const std::string& define : defines) {
    if (define.find_first_of("\r\n") != std::string::npos || define.ends_with('\\'))
      throw Unsuited("a define for its source has several lines");
    const std::size_t equals = define.find('=');
    text += fmt::format("#define {} {}\n", define.substr(0, equals),
                        equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  return text;
}

}  // namespace

QFunction::QFunction(CeedOperator op)
    : function_(borrow(CeedOperatorGetQFunction, op, CeedQFunctionDestroy)),
      ceed_(borrow(CeedOperatorGetCeed, op, CeedDestroy)),
      kernel_name_(text_from(CeedQFunctionGetKernelName, function_)),
      name_(is_identifier(kernel_name_) ? adapter::lower_case(kernel_name_).substr(0, 64)
                                        : "qfunction") {}

// Fortran's function is reached through a second context, which leads to the program's own.
CeedQFunctionUser QFunction::on_host() const {
  const bool is_fortran = get(CeedQFunctionGetInnerContext, function_) !=
                          borrow(CeedQFunctionGetContext, function_, CeedQFunctionContextDestroy);
  return is_fortran ? nullptr : get(CeedQFunctionGetUserFunction, function_);
}

void QFunction::read_context(ContextWords& words) const {
  CeedQFunctionContext context = get(CeedQFunctionGetInnerContext, function_);
  const std::size_t bytes =
      context != nullptr ? get(CeedQFunctionContextGetContextSize, context) : 0;
  words.assign((bytes + 7) / 8, 0);
  if (bytes == 0) return;
  const void* data = nullptr;
  call(CeedQFunctionContextGetDataRead(context, CEED_MEM_HOST, static_cast<void*>(&data)));
  std::memcpy(words.data(), data, bytes);
  call(CeedQFunctionContextRestoreDataRead(context, static_cast<void*>(&data)));
}

std::string QFunction::source(const Description& op, std::size_t context_words,
                              bool reports_errors) const {
  const std::string path = source_path_of(function_);
  if (path.empty() || !is_identifier(kernel_name_))
    adapter::fail(SEMTUNE_COMPILE_FAILED, "its source file was not found");
  if (path.find_first_of("\"\r\n") != std::string::npos)
    adapter::fail(SEMTUNE_COMPILE_FAILED, "the path of its source has a quote or a line break");
  if (get(CeedQFunctionGetVectorLength, function_) > 1)
    throw Unsuited("its QFunction takes several points at a time");

  std::string calls;
  if (context_words > 0 && get(CeedQFunctionIsContextWritable, function_)) {
    calls += R"(  SEMTUNE_PROVE(leaves_alone(context, in, out), "it may write to its context");)"
             "\n";
  }
  calls += fmt::format("  const int status = qfunction::semtune_call({}, in, out);\n",
                       context_words > 0 ? "&context" : "nullptr");
  if (reports_errors)
    calls += R"(  SEMTUNE_PROVE(status == 0, "it may return an error");)"
             "\n";
  return fmt::format(R"(#include <semtune_qfunction.h>
CEED_QFUNCTION_HELPER void pointwise({}) {{
{}{}{}}}
namespace qfunction {{
{}#include "{}"
CEED_QFUNCTION_HELPER int semtune_call(const void* semtune_context, const CeedScalar* const* semtune_in, CeedScalar* const* semtune_out) {{
  return {}(const_cast<void*>(semtune_context), 1, semtune_in, semtune_out);
}}
}}
)",
                     parameters_of(op, context_words), arrays_for_call(op), calls,
                     results_of_call(op.outputs), macros_for(compiler_settings_of(ceed_).defines),
                     std::filesystem::absolute(path).string(), kernel_name_);
}

std::string QFunction::include_path() const {
  Lines folders{folder_of_own_headers()};
  for (const std::string& root : compiler_settings_of(ceed_).folders) {
    if (!root.empty()) folders.push_back(std::filesystem::absolute(root));
  }
  folders.push_back(folder_of_libceeds_headers());
  return fmt::format("{}", fmt::join(folders, ":"));
}

}  // namespace semtune::ceed
