#include <cstdlib>
#include <new>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "gl/window.hpp"

namespace cloudsieve {
namespace {

ExitStatus run(const Options& options) {
  // The two LAZ coders and the steps have ten queues, and by default CUDA runs only eight side by side.
  if (options.command == Command::filter) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", /*replace=*/0);
  switch (options.command) {
    case Command::view: return run_view(options);
    case Command::info: return run_info(options);
    case Command::filter: return run_filter(options);
    case Command::raster: return run_raster(options);
    case Command::volume: return run_volume(options);
    case Command::render: return run_render(options);
    case Command::bench: return run_bench(options);
    default: return run_doctor(options);
  }
}

int fail(const char* message, ExitStatus status) {
  print_message(message);
  return status;
}

}  // namespace
}  // namespace cloudsieve

int main(int argc, char** argv) {
  using namespace cloudsieve;
  try {
    const auto options = parse_options(argc, argv);
    const ExitStatus status = options ? run(*options) : done;
    gl::end_windows();
    flush_output();
    return status;
  } catch (const UsageError& error) {
    return fail(error.what(), wrong_usage);
  } catch (const AddressRefused& error) {
    return fail(fmt::format("{}; give --allow-addresses if you trust it", error.what()).c_str(), failed);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", failed);
  } catch (const std::exception& error) {
    return fail(error.what(), failed);
  }
}
