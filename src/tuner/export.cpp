#include "tuner/export.hpp"

#include "cache/binary_file.hpp"
#include "cache/differences.hpp"
#include "tuner/callers_mesh.hpp"
#include "tuner/stored.hpp"

namespace semtune::core {
namespace {

constexpr std::string_view plan_format = "semtune-plan";

}  // namespace

std::string export_decision(const Decision& decision) {
  return sealed(plan_format, entry_text(decision.entry, -1) + binary_bytes(decision.binary));
}

Decision parse_exported(std::string_view bytes) try {
  constexpr std::size_t most = max_entry_bytes + max_binary_bytes;
  if (bytes.size() > most) fail(SEMTUNE_BAD_ARGUMENT, "it is longer than {} bytes", most);
  bytes = unsealed(plan_format, bytes);
  Entry entry = parse_entry(take_line(bytes));
  Binary binary = parse_binary_named(bytes, entry.key.arch, entry.binary);
  if (!entry.code_hash.empty() && entry.code_hash != hash_of(binary.code)) {
    fail(SEMTUNE_BAD_ARGUMENT, "its code is not that which passed verification");
  }
  return {.entry = std::move(entry), .binary = std::move(binary)};
} catch (const std::exception& error) {
  fail(SEMTUNE_BAD_ARGUMENT, "this is no exported plan: {}", error.what());
}

Plan import_plan(std::string_view bytes, const Options& options) {
  Decision decision = parse_exported(bytes);
  const Entry& entry = decision.entry;
  Settings settings = options.resolve(settings_behind(entry.key));
  if (settings.backend == Backend::automatic)
    settings.backend = parse_keyword<Backend>(entry.key.backend);
  if (entry.format != current_format) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "the plan has format {}, whose kernels have changed since: tune {} again with the pin "
         "'{}', and export that",
         entry.format, entry.key.op, entry.strategy);
  }
  const Request request(entry.key.parameters.lx(), settings);
  require_numbering(request.problem);
  Context context(settings);
  const CallStart start(context);

  const Key wanted = with_sizes_of(entry.key, request.key(context.device_info(), 0));
  const Words unsuited = differences(entry.key, with_search_of(entry.key, wanted));
  if (!unsuited.empty())
    fail(SEMTUNE_BAD_ARGUMENT, "the plan does not suit: in its key {}", join(unsuited, "; "));
  const Candidate candidate = candidate_of(request.problem, context.target(), entry);
  if (decision.binary.source_hash != hash_of(candidate.source)) {
    fail(SEMTUNE_BAD_ARGUMENT, "the plan's binary is not that of {}", entry.strategy);
  }
  if (request.restriction.reproducible &&
      !keeps_common_order(request.problem, candidate.strategy)) {
    fail(SEMTUNE_BAD_ARGUMENT, "reproducible=on rules out the plan's {}", entry.strategy);
  }
  return {request, context, std::move(decision), Origin::imported, start};
}

}  // namespace semtune::core
