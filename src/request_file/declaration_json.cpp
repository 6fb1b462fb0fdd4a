#include "request_file/declaration_json.hpp"

#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/own_operator.hpp"
#include "support/file.hpp"

namespace semtune::core {
namespace {

// These spell the bits of semtune_operator_flag and semtune_terms, from the lowest.
Words flag_words() { return {"independent", "ill_conditioned", "vector"}; }
Words term_words() {
  return {"direct", "flux", "in_place", "sum", "min", "max", "to_nodes", "at_points"};
}

// These spell the values of semtune_input_kind.
Words kind_words() {
  return {"field",       "per_point", "per_element", "uniform",
          "host_scalar", "result",    "per_node",    "summed"};
}

constexpr const char* struct_word = "constants";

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

Json with_settings(Json json, const ArraySpec& array) {
  if (array.range) json["range"] = {array.range->least, array.range->most};
  if (array.length > 0) json["components"] = array.length;
  if (const std::optional<Strides>& strides = array.given_strides) {
    json["strides"] = {strides->point, strides->component, strides->element};
  } else if (array.layout != Layout::by_component) {
    json["layout"] = name_of(array.layout);
  }
  if (array.is_per_point() && array.type != ValueType::real)
    json["stored"] = name_of(precision_of(array));
  if (array.lx > 0) json["lx"] = array.lx;
  if (array.has_own_numbering) json["own_numbering"] = true;
  if (array.sample) json["sample"] = array.sample->values;
  return json;
}

Words settings_and(Words names) {
  names.insert(names.end(), {"range", "components", "layout", "strides", "stored", "lx",
                             "own_numbering", "sample"});
  return names;
}

std::vector<double> all_numbers(const JsonField& list) { return list.numbers(list.items().size()); }

Strides strides_in(const JsonField& list) {
  std::vector<double> values = list.numbers(list.items().size() == 2 ? 2 : 3);
  values.resize(3);
  const auto whole = [&](std::size_t n) {
    if (values[n] != std::floor(values[n]) || std::abs(values[n]) > 0x1p53)
      list.refuse("they must be whole numbers");
    return static_cast<std::int64_t>(values[n]);
  };
  return {whole(0), whole(1), whole(2)};
}

void read_settings(const JsonField& array, OwnOperator& op) {
  const std::string name = array.at("name").text();
  // `read` names the field in its own errors, and `set` is blamed on it.
  const auto take = [&](const char* setting, const auto& read, const auto& set) {
    const std::optional<JsonField> field = array.find(setting);
    if (!field) return;
    const auto value = std::invoke(read, *field);
    field->blamed_for([&] { set(value); });
  };
  take(
      "range", [](const JsonField& ends) { return ends.numbers(2); },
      [&](auto ends) { op.set_range(name, {ends[0], ends[1]}); });
  take("components", &JsonField::integer, [&](int count) { op.set_components(name, count); });
  take("layout", &JsonField::text, [&](const auto& word) { op.set_layout(name, word); });
  take("strides", strides_in, [&](Strides strides) { op.set_strides(name, strides); });
  take("stored", &JsonField::text, [&](const auto& word) { op.set_stored(name, word); });
  take("lx", &JsonField::integer, [&](int lx) { op.set_lx(name, lx); });
  take("own_numbering", &JsonField::option_value, [&](const auto& word) {
    if (parse_keyword<Switch>(word) == Switch::on) op.set_numbering(name, nullptr);
  });
  take("sample", all_numbers,
       [&](const auto& values) { op.set_sample(name, {.values = values, .is_cut = true}); });
}

void read_struct(const JsonField& input, OwnOperator& op) {
  input.allow_only({"name", "kind", "example"});
  const std::string name = input.at("name").text();
  std::string example;
  for (const JsonField& byte : input.at("example").items()) {
    if (byte.integer() < 0 || byte.integer() > 255) byte.refuse("it must be a byte, from 0 to 255");
    example += static_cast<char>(byte.integer());
  }
  input.blamed_for([&] { op.add_constants(name, example); });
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
    json["outputs"].push_back(with_settings({{"name", out.name}, {"terms", terms}}, out));
  }
  for (const ArraySpec& in : op.inputs) {
    if (in.is_struct()) {
      json["inputs"].push_back(
          {{"name", in.name},
           {"kind", struct_word},
           {"example", std::vector<unsigned char>(in.example.begin(), in.example.end())}});
      continue;
    }
    json["inputs"].push_back(
        with_settings({{"name", in.name},
                       {"kind", kind_words().at(kind_of_input(in, op.is_vector))},
                       {"values", in.values}},
                      in));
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
    output.allow_only(settings_and({"name", "terms"}));
    const std::string array = output.at("name").text();
    const int terms = bits_of(output.at("terms"), term_words());
    output.blamed_for([&] { op.add_output(array, terms); });
    read_settings(output, op);
  }
  for (const JsonField& input : field.at("inputs").items()) {
    if (keyword_of(input.at("kind").text()) == struct_word) {
      read_struct(input, op);
      continue;
    }
    input.allow_only(settings_and({"name", "kind", "values"}));
    const std::string array = input.at("name").text();
    const int kind = input.at("kind").one_of(kind_words());
    const int values = input.find("values") ? input.at("values").integer() : 1;
    input.blamed_for([&] { op.add_input(array, kind, values); });
    read_settings(input, op);
  }
  if (const std::optional<JsonField> tolerance = field.find("tolerance")) {
    const double relative = tolerance->number();
    tolerance->blamed_for([&] { op.set_tolerance(relative); });
  }
  return field.blamed_for([&] { return op.finished(); });
}

}  // namespace semtune::core
