#include "pipeline/matrix_sink.hpp"

#include "core/rigid.hpp"
#include "formats/output_file.hpp"

namespace cloudsieve {

Matrix motion_of(Pipeline& pipeline) {
  pipeline.finish();
  if (!is_known(pipeline.moved()))
    throw Error("no matrix says how {} has moved, since a step moves each point its own way",
                pipeline.cloud().header().name);
  return pipeline.moved();
}

void MatrixSink::check(std::span<const std::filesystem::path> inputs) const {
  check_is_no_input("--save-matrix", file_, inputs);
  check_writable(file_, replaces_);
}

void MatrixSink::take(Pipeline& pipeline) { motion_ = motion_of(pipeline); }

std::vector<std::string> MatrixSink::commit() {
  OutputFile file(file_, replaces_);
  file.write(matrix_file_text(motion_));
  file.commit();
  return {};
}

}  // namespace cloudsieve
