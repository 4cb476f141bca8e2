#include "cli/flags/flags.hpp"
#include "core/error.hpp"
#include "document/settings.hpp"
#include "memory/free_memory.hpp"

namespace cloudsieve {
namespace {

constexpr std::string_view backend_names = "auto|cuda|cuda-copy|cpu";
constexpr std::array<std::optional<Backend>, 4> backends{std::nullopt, Backend::cuda, Backend::cuda_copy, Backend::cpu};

}  // namespace

void add_resources(CLI::App& app, Options& options) {
  const auto choose = [&options](const std::string& name) {
    try {
      options.backend = backends[choice_of(backend_names, name)];
    } catch (const UsageError& error) {
      throw UsageError("--backend {}: {}", name, error.what());
    }
  };
  app.add_option_function<std::string>("--backend", choose, "Where to compute; auto takes the best that runs here")
      ->type_name(std::string(backend_names));
  const auto limit = [](const std::string& size) {
    try {
      limit_memory(parse_memory_size(size));
    } catch (const UsageError& error) {
      throw UsageError("--memory {}: {}", size, error.what());
    }
  };
  app.add_option_function<std::string>("--memory", limit, "The most to take, of the host and of the GPU each, as in 2G")
      ->type_name("SIZE");
  app.add_flag(std::string(allow_addresses_flag), "Open the http and https addresses that a recipe or a session names")
      ->disable_flag_override();
}

CLI::Option* add_files(CLI::App& app, Options& options) {
  // As they come, since each belongs to the latest layer.
  const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* help) {
    const auto append = [&list](const std::vector<std::string>& more) {
      list.insert(list.end(), more.begin(), more.end());
    };
    return app.add_option_function<std::vector<std::string>>(name, append, help)->trigger_on_parse();
  };
  add_list("--columns", options.columns, "Names for the columns of a file that has none")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("x,y,z,...");
  return add_list("FILE", options.files,
                  "Point clouds or their addresses, opened as one; or `sample`, or `sample:N` for N points")
      ->type_name("");
}

void add_layer(CLI::App& app, Options& options) {
  const auto begin = [&options](const std::string& file) {
    if (!options.files.empty()) options.layers.push_back(std::exchange<SavedLayer>(options, {}));
    options.files = {file};
  };
  app.add_option_function<std::string>("--layer", begin,
                                       "Begin a new layer, with the files, steps and colours after it")
      ->trigger_on_parse()
      ->type_name("FILE");
}

}  // namespace cloudsieve
