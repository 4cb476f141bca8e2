#include "cli/flags/flags.hpp"
#include "formats/format.hpp"

namespace cloudsieve {

void add_output(CLI::App& app, Options& options) {
  std::vector<std::string> endings = formats::written_endings();
  for (std::string& ending : endings) ending.erase(0, 1);
  app.add_option("-o,--output", options.output,
                 "Ends in " + formats::written_endings_in_words() + "; with --each, a folder")
      ->required()
      ->type_name("OUT");
  app.add_flag("--force", options.write.force, "Replace files that exist");
  app.add_option("--indices", options.write.indices, "Also write the kept points' source indices, as text or .npy")
      ->type_name("FILE");
  app.add_flag("--keep-organized", options.write.keep_organized, "Keep a PCD's grid, with NaN for dropped points");
  app.add_option("--las-scale", options.write.las_scale, "The step of a LAS or LAZ output's grid; or three, as X,Y,Z")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("S");
  app.add_option("--fields", options.write.fields, "Write only these fields; all stands for the usual ones")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B,...");
  app.add_flag("--float32", options.write.float32, "Round the positions to float32");
  app.add_flag("--scores", options.snapshot.scores, "Also write the scores that steps such as --sor and --plane leave");
  app.add_option_function<int>(
         "--mark", [&options](int mark) { options.snapshot.mark = mark; },
         "Give this class to what any step dropped, and write it too; for one step, see --label-rejected")
      ->check(CLI::Range(0, 255))
      ->type_name("CLASS");
  CLI::Option* each =
      app.add_flag("--each", options.each, "Filter each file or frame by itself, and print a line for it");
  app.add_flag("--resume", options.resume, "Skip the files whose output exists")->needs(each);
  app.add_flag("--seamless", options.seamless, "Give each file the points that it would have if all were one cloud")
      ->needs(each);
  app.add_option("--format", options.format, "The outputs' ending; by default the input's")
      ->check(CLI::IsMember(endings))
      ->needs(each);
}

void add_boxes(CLI::App& app, Options& options) {
  app.add_option("--boxes", options.boxes, "Also write a row for each cluster, with its boxes; .csv or .json")
      ->type_name("FILE");
}

void add_matrix_file(CLI::App& app, Options& options) {
  app.add_option("--save-matrix", options.matrix_file, "Also write the matrix by which the steps move the points")
      ->excludes("--each")
      ->type_name("FILE");
}

}  // namespace cloudsieve
