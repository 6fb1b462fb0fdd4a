#include "request_file/declaration_json.hpp"

#include "kinds/pointwise/own_operator.hpp"
#include "support/file.hpp"

namespace semtune::core {
namespace {

// These spell the bits of semtune_operator_flag and semtune_terms, from the lowest.
Words flag_words() { return {"independent", "ill_conditioned", "vector"}; }
Words term_words() { return {"direct", "flux", "in_place", "sum", "min", "max"}; }

// These spell the values of semtune_input_kind.
Words kind_words() {
  return {"field",       "per_point", "per_element", "uniform",
          "host_scalar", "result",    "per_node",    "summed"};
}

Words those_set(const Words& names, unsigned bits) {
  Words set;
  for (unsigned n = 0; n < names.size(); ++n) {
    if (((bits >> n) & 1U) != 0) set.push_back(names[n]);
  }
  return set;
}

int bits_of(const JsonField& list, const Words& names) {
  unsigned bits = 0;
  for (const JsonField& item : list.items())
    bits |= 1U << static_cast<unsigned>(item.one_of(names));
  return static_cast<int>(bits);
}

Json with_range(Json array, const std::optional<Range>& range) {
  if (range) array["range"] = {range->least, range->most};
  return array;
}

void read_range(const JsonField& array, OwnOperator& op) {
  const std::optional<JsonField> range = array.find("range");
  if (!range) return;
  const std::vector<double> ends = range->numbers(2);
  range->blamed_for([&] { op.set_range(array.at("name").text(), {ends[0], ends[1]}); });
}

std::string source_in(const JsonField& field, const std::filesystem::path& folder) {
  const std::optional<JsonField> file = field.find("source_file");
  if (!file) return field.at("source").text();
  if (field.find("source")) file->refuse("give either this or source");
  const std::string name = file->text();
  if (name.empty() || name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    file->refuse("it must be the bare name of a file beside the request");
  return file->blamed_for([&] { return read_text(folder / name, max_source_bytes); });
}

}  // namespace

Json declaration_json(const Declaration& op) {
  const unsigned flags = (op.independent ? SEMTUNE_INDEPENDENT : 0) |
                         (op.ill_conditioned ? SEMTUNE_ILL_CONDITIONED : 0) |
                         (op.is_vector ? SEMTUNE_VECTOR : 0);
  Json json{{"name", op.name},
            {"flags", those_set(flag_words(), flags)},
            {"source", op.source},
            {"outputs", Json::array()},
            {"inputs", Json::array()}};
  for (const ArraySpec& out : op.outputs) {
    const Words terms = those_set(term_words(), terms_of_output(out));
    json["outputs"].push_back(with_range({{"name", out.name}, {"terms", terms}}, out.range));
  }
  for (const ArraySpec& in : op.inputs) {
    json["inputs"].push_back(with_range({{"name", in.name},
                                         {"kind", kind_words().at(kind_of_input(in, op.is_vector))},
                                         {"values", in.values}},
                                        in.range));
  }
  if (op.tolerance) json["tolerance"] = *op.tolerance;
  return json;
}

std::shared_ptr<const Declaration> read_declaration(const JsonField& field,
                                                    const std::filesystem::path& folder) {
  field.allow_only({"name", "flags", "source", "source_file", "outputs", "inputs", "tolerance"});
  const std::string name = field.at("name").text();
  const std::string source = source_in(field, folder);
  const int flags = field.find("flags") ? bits_of(field.at("flags"), flag_words()) : 0;
  OwnOperator op = field.blamed_for([&] { return OwnOperator(name, source, flags); });

  for (const JsonField& output : field.at("outputs").items()) {
    output.allow_only({"name", "terms", "range"});
    const std::string array = output.at("name").text();
    const int terms = bits_of(output.at("terms"), term_words());
    output.blamed_for([&] { op.add_output(array, terms); });
    read_range(output, op);
  }
  for (const JsonField& input : field.at("inputs").items()) {
    input.allow_only({"name", "kind", "values", "range"});
    const std::string array = input.at("name").text();
    const int kind = input.at("kind").one_of(kind_words());
    const int values = input.find("values") ? input.at("values").integer() : 1;
    input.blamed_for([&] { op.add_input(array, kind, values); });
    read_range(input, op);
  }
  if (const std::optional<JsonField> tolerance = field.find("tolerance")) {
    const double relative = tolerance->number();
    tolerance->blamed_for([&] { op.set_tolerance(relative); });
  }
  return field.blamed_for([&] { return op.finished(); });
}

}  // namespace semtune::core
