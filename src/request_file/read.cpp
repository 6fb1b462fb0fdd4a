#include "kinds/element/basis.hpp"
#include "kinds/raw/description.hpp"
#include "request_file/declaration_json.hpp"
#include "request_file/request_file.hpp"
#include "support/file.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

// The other options say how to run a job, and not what to tune.
Words options_of_a_request() {
  Words names{"operator", "kernel", "sizes",        "precision",    "elements", "backend",
              "strategy", "effort", "reproducible", "include_path", "budget"};
  for (const Option& option : kind_options()) names.push_back(option.name);
  return names;
}

Basis read_basis(const JsonField& field, int lx) {
  field.allow_only({"derivative", "weights", "nodes"});
  field.blamed_for([&] { check_lx(lx); });
  const std::size_t points = lx;
  const std::vector<double> derivative = field.at("derivative").numbers(points * points);
  const std::vector<double> weights = field.at("weights").numbers(points);
  const std::vector<double> nodes =
      field.find("nodes") ? field.at("nodes").numbers(points) : std::vector<double>();
  return own_basis(lx, derivative.data(), weights.data(), nodes.empty() ? nullptr : nodes.data());
}

void read_option(const std::string& name, const JsonField& field, const fs::path& folder,
                 RequestFile& request) {
  if (name == "operator" && field.is_object()) {
    request.options.own.op = read_declaration(field, folder);
  } else if (name == "kernel") {
    request.options.own.kernel = std::make_shared<const KernelDescription>(
        field.is_object() ? read_kernel(field, folder)
                          : read_kernel((folder / field.text()).string()));
  } else if (name == "sizes" && field.is_object()) {
    Words sizes;
    for (const auto& [size, value] : field.json().items())
      sizes.push_back(size + "=" + field.at(size).option_value());
    field.blamed_for([&] { request.options.set(name, sizes.empty() ? "none" : join(sizes)); });
  } else if (name == "basis" && field.is_object()) {
    request.options.own.basis = read_basis(field, request.lx);
  } else if (name == "include_path") {
    // A folder counts from the request's own, so that the two can be moved together.
    Words folders;
    for (const JsonField& item : field.items()) {
      for (const std::string& one : split(item.text(), ':'))
        folders.push_back(one.starts_with('~') ? one : (folder / "." / one).string());
    }
    field.blamed_for([&] { request.options.set(name, join(folders, ":")); });
  } else {
    const std::string value = field.option_value();
    field.blamed_for([&] { request.options.set_checked(name, value); });
  }
}

std::vector<fs::path> request_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& item : fs::directory_iterator(folder, error)) {
    // Editors and macOS leave hidden files beside the real ones.
    if (keyword_of(item.path().extension().string()) != ".json" ||
        item.path().filename().string().starts_with('.'))
      continue;
    if (files.size() == max_request_files)
      fail(SEMTUNE_BAD_ARGUMENT, "{} has more than {} requests", folder.string(),
           max_request_files);
    files.push_back(item.path());
  }
  if (error) fail(SEMTUNE_BAD_ARGUMENT, "cannot read {}: {}", folder.string(), error.message());
  if (files.empty()) fail(SEMTUNE_BAD_ARGUMENT, "{} has no .json file", folder.string());
  std::ranges::sort(files);
  return files;
}

}  // namespace

RequestFile parse_request(std::string_view text, const fs::path& folder) {
  const Json json = parse_json(text);
  const JsonField top(json);
  if (top.find("format") && top.at("format").integer() != request_format)
    top.at("format").refuse(fmt::format("this release reads only format {}", request_format));
  Words names = options_of_a_request();
  names.insert(names.begin(), {"$schema", "format", "lx"});
  names.emplace_back("interpolation");
  if (top.find("launches"))
    fail(
        SEMTUNE_BAD_ARGUMENT,
        "it is a kernel's description: give it to --kernel, or name it in a request as \"kernel\"");
  top.allow_only(names);
  if (top.find("kernel") && top.find("operator"))
    top.at("kernel").refuse("give either it or operator");

  RequestFile request{.lx = top.find("lx") ? top.at("lx").integer() : 0};
  for (const std::string& name : options_of_a_request()) {
    if (const std::optional<JsonField> field = top.find(name))
      read_option(name, *field, folder, request);
  }
  if (const std::optional<JsonField> field = top.find("interpolation")) {
    const int lxd = top.at("lxd").integer();
    const std::vector<double> matrix = field->numbers(static_cast<std::size_t>(request.lx) * lxd);
    request.options.own.interpolation =
        field->blamed_for([&] { return own_interpolation(request.lx, lxd, matrix.data()); });
  }
  make_problem(request.lx, request.options.resolve().problem);
  return request;
}

std::vector<RequestFile> read_requests(const fs::path& file_or_folder) {
  std::vector<RequestFile> requests;
  for (const fs::path& file : fs::is_directory(file_or_folder) ? request_files_in(file_or_folder)
                                                               : std::vector{file_or_folder}) {
    try {
      requests.push_back(parse_request(read_text(file, max_request_bytes), file.parent_path()));
    } catch (const Error& error) {
      fail(SEMTUNE_BAD_ARGUMENT, "the request {}: {}", file.string(), error.what());
    }
  }
  return requests;
}

}  // namespace semtune::core
