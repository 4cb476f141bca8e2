#include "cli/commands.hpp"
#include "cli/each.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

ExitStatus info_each(const Options& options) {
  Batch batch{.items = items_of(options), .line = line_of};
  batch.run = [](std::size_t /*item*/, const RunItem& run) {
    ReportSink sink(ReportSink::Detail::delivery);
    std::vector<std::string> warnings = run({&sink});
    return ItemResult{"read", sink.report(), std::move(warnings)};
  };
  batch.summary = [](const Report& total) { return kept_text(total) + "\n" + class_rows(total.classes); };
  run_batch(options, batch);
  return done;
}

}  // namespace

ExitStatus run_info(const Options& options) {
  if (options.each) return info_each(options);
  ReportSink sink(ReportSink::Detail::delivery);
  print_warnings(run_files(options, {&sink}, "reading"));
  fmt::print("{}", options.json ? json_of(&sink.report()) : text_of(sink.report()));
  return done;
}

}  // namespace cloudsieve
