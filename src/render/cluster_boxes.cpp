#include "render/cluster_boxes.hpp"

#include "pipeline/boxes.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {
namespace {

gl::Handle make_instance_array() {
  using Instance = BoxDraws::Instance;
  gl::Handle array = gl::make_vertex_array();
  constexpr GLuint vectors = std::tuple_size_v<decltype(Instance::vectors)>;
  for (GLuint i = 0; i < vectors; ++i)
    glVertexArrayAttribFormat(array.name(), i, 3, GL_FLOAT, GL_FALSE, i * sizeof(Instance::vectors[0]));
  glVertexArrayAttribIFormat(array.name(), vectors, 1, GL_UNSIGNED_INT, offsetof(Instance, cluster));
  for (GLuint i = 0; i <= vectors; ++i) {
    glVertexArrayAttribBinding(array.name(), i, 0);
    glEnableVertexArrayAttrib(array.name(), i);
  }
  glVertexArrayBindingDivisor(array.name(), 0, 1);
  return array;
}

}  // namespace

void ClusterBoxes::update(Pipeline& pipeline, BoxStyle style, const BoxView& view) {
  is_shown_ = false;
  if (style == BoxStyle::none || !cluster_column(pipeline.stack().schema())) return;
  Device& device = *pipeline.cloud().engine().device;
  if (!boxing_) boxing_ = algorithms_for<Boxing>(device);
  const BoxDetail detail = style == BoxStyle::upright ? BoxDetail::upright : BoxDetail::aligned;
  const ClusteredPoints points = clustered_points(pipeline, 0, max_drawn);
  const auto make_room = [&](Buffer& buffer, std::size_t bytes, Readers readers) {
    if (buffer.bytes() >= bytes) return;
    revision_ = 0;
    buffer = {};
    buffer = Buffer(device, bytes, readers);
  };
  const std::size_t most = std::min<std::uint64_t>(max_drawn, pipeline.cloud().layout().points);
  make_room(work_, boxing_->work_bytes(points, detail), Readers::device);
  make_room(draws_, sizeof(BoxDraws) + (most + 1) * sizeof(BoxDraws::Instance), Readers::device_and_opengl);
  if (revision_ != pipeline.revision() || detail_ != detail) boxing_->enclose(points, detail, work_.data());
  revision_ = pipeline.revision();
  detail_ = detail;
  boxing_->place(points, detail, work_.data(), view, draws_.data<BoxDraws>());
  draws_.touch();
  is_shown_ = true;
}

void ClusterBoxes::draw() {
  if (instances_.name() == 0) instances_ = make_instance_array();
  const GLuint vbo = draws_.vbo();
  glVertexArrayVertexBuffer(instances_.name(), 0, vbo, sizeof(BoxDraws), sizeof(BoxDraws::Instance));
  glBindVertexArray(instances_.name());
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, vbo);
  glMultiDrawArraysIndirect(GL_TRIANGLES, nullptr, sizeof(BoxDraws) / sizeof(BoxDraws::Command), 0);
  // A binding keeps a deleted buffer alive, and its memory is CUDA's to free.
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, 0);
  glVertexArrayVertexBuffer(instances_.name(), 0, 0, 0, 0);
}

}  // namespace cloudsieve
