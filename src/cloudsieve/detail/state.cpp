// Where a cloud lives, who may call it, and the memory of its results. writing.cpp has the rest.

#include "cloudsieve/detail/state.hpp"

#include "memory/fork_guard.hpp"
#include "pipeline/exchange.hpp"

namespace cloudsieve::v1::detail {
namespace {

constexpr std::size_t small_bytes = 1024;
constexpr std::size_t max_small_blocks = 64;

/// With both placements current in turn, and no copy through the host.
void copy_points(Placement& from, Placement& to) {
  engine::ResidentCloud& old = from.pipeline->cloud();
  const Layout layout{old.header().size, old.layout().segment_shift};
  const Placement::Scope leaving(from);
  const Mapping read(*from.engine->device);
  std::vector<std::byte*> segments;
  for (const ColumnPtr& column : old.schema().columns) {
    for (std::uint32_t i = 0; i < layout.segments(); ++i) segments.push_back(column->segment(i).data());
  }
  from.engine->device->wait();

  const Placement::Scope arriving(to);
  Device& device = *to.engine->device;
  to.pipeline->reserve(layout.points);
  const Mapping written(device);
  auto next = segments.begin();
  for (const ColumnPtr& column : to.pipeline->cloud().schema().columns) {
    for (std::uint32_t i = 0; i < layout.segments(); ++i) {
      device.copy(column->segment(i).data(), *next++, layout.points_in(i) * size_of(column->field().encoding.type));
    }
  }
  to.pipeline->contents_changed(layout.points);
  device.wait();
}

}  // namespace

State::State(Source source, Backend backend)
    : backend_(backend),
      source_(std::move(source)),
      is_writable_(false),
      placement_(Placement::plain(engine_backend(backend), -1)) {
  build_pipeline(*placement_);
}

void State::build_pipeline(Placement& placement) const {
  const Placement::Scope current(placement);
  // Sorting pays only for points that are drawn and do not change.
  const Order order = placement.context && !is_writable_ ? Order::spatial : Order::file;
  placement.pipeline =
      std::make_shared<Pipeline>(*placement.engine, source_, CloudOptions{.order = order, .writable = is_writable_});
}

void State::copy_to(Placement& placement) {
  build_pipeline(placement);
  if (is_writable_) copy_points(*placement_, placement);
  const Placement::Scope current(placement);
  placement.pipeline->cloud().share_references(placement_->pipeline->cloud().references());
  placement.pipeline->set_steps(placement_->pipeline->all_steps());
}

void State::move_to(std::unique_ptr<Placement> placement) {
  copy_to(*placement);
  placement_ = std::move(placement);
  small_blocks_.clear();
}

std::unique_lock<std::mutex> State::take_turn() {
  translating(require_unforked);
  const auto check_thread = [&] {
    if (thread_ != std::this_thread::get_id()) {
      refuse("this cloud belongs to another thread; call it there, or take it over with adopt_thread()");
    }
  };
  // Before the lock, so as not to wait behind the owner, and after it, in case the cloud has changed hands.
  check_thread();
  std::unique_lock turn(mutex_);
  check_thread();
  if (failure_) translating([&] { std::rethrow_exception(std::exchange(failure_, nullptr)); });
  return turn;
}

void State::adopt_thread() {
  if (thread_ == std::this_thread::get_id()) return;
  const std::unique_lock turn(mutex_, std::try_to_lock);
  if (!turn || mapping_ || is_shown) refuse("another thread is using this cloud");
  thread_ = std::this_thread::get_id();
}

void State::order(void* earlier, void* later) {
  if (placement_->gpu >= 0) placement_->mark.order(earlier, later);
}

std::shared_ptr<Block> State::take_block(std::size_t bytes, Stream stream) {
  for (const std::shared_ptr<Block>& block : small_blocks_) {
    if (block.use_count() > 1 || block->bytes != bytes || block->stream != stream) continue;
    // Its last owner may have left work on the stream that reads it.
    order(stream, placement_->engine->device->stream());
    return block;
  }
  auto block = std::make_shared<Block>(
      Block{placement_->engine->device->allocate(std::max<std::size_t>(bytes, 1)), bytes, placement_->gpu, stream});
  if (bytes <= small_bytes && small_blocks_.size() < max_small_blocks) small_blocks_.push_back(block);
  return block;
}

Bytes State::result(std::size_t bytes, Stream stream, const std::function<void(std::byte*)>& write) {
  Device& device = *placement_->engine->device;
  const Mapping mapping(device);
  placement_->pipeline->finish();
  std::shared_ptr<Block> block = take_block(bytes, stream);
  write(block->memory.get());
  if (device.is_gpu()) block->written.order(device.stream(), stream);
  return Bytes(std::move(block));
}

}  // namespace cloudsieve::v1::detail
