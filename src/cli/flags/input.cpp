#include "cli/flags/flags.hpp"
#include "core/error.hpp"
#include "render/settings.hpp"

namespace cloudsieve {
namespace {

constexpr std::string_view backend_names = "auto|cuda|cuda-copy|cpu";
constexpr std::array<std::optional<Backend>, 4> backends{std::nullopt, Backend::cuda, Backend::cuda_copy, Backend::cpu};

}  // namespace

void add_backend(CLI::App& app, Options& options) {
  const auto choose = [&options](const std::string& name) {
    try {
      options.backend = backends[choice_of(backend_names, name)];
    } catch (const UsageError& error) {
      throw UsageError("--backend {}: {}", name, error.what());
    }
  };
  app.add_option_function<std::string>("--backend", choose, "Where to compute; auto takes the best that runs here")
      ->type_name(std::string(backend_names));
}

CLI::Option* add_files(CLI::App& app, Options& options) {
  app.add_option("--columns", options.columns, "Names for the columns of a file that has none")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("x,y,z,...");
  return app.add_option("FILE", options.files, "Point clouds, opened as one; or `sample`, or `sample:N` for N points")
      ->type_name("");
}

}  // namespace cloudsieve
