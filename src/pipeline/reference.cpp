#include "pipeline/reference.hpp"

#include "compute/spatial/moving.hpp"
#include "core/crs/comparing.hpp"
#include "core/crs/units.hpp"
#include "formats/coprocessor.hpp"
#include "formats/folder.hpp"
#include "pipeline/needed_fields.hpp"
#include "pipeline/pipeline.hpp"
#include "pipeline/report.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

std::string name_in(const std::string& text) {
  if (is_lent(text)) return text;
  const std::vector<std::string> files = parse_reference(text).files;
  const std::filesystem::path path = files[0];
  const std::string first = (path.has_filename() ? path : path.parent_path()).filename();
  return files.size() > 1 ? fmt::format("{} and {} more", first, files.size() - 1) : first;
}

}  // namespace

Reference::Reference(std::string text, std::string name)
    : text_(std::move(text)), name_(name.empty() ? name_in(text_) : std::move(name)) {}

Reference::~Reference() = default;

bool Reference::is_ready() { return held_ || !is_lent(text_); }

void Reference::prepare() {
  if (held_ || !is_lent(text_)) return;
  throw Error("--against {}: no such cloud is open here; name a file instead, or write ./{} for one of that name",
              text_, text_);
}

void Reference::take(Pipeline& pipeline, const Matrix& matrix) {
  pipeline.finish();
  const std::scoped_lock turn(mutex_);
  copy_from(pipeline, matrix);
  held_ = points_->size();
}

void Reference::release() {
  const std::unique_lock turn(mutex_, std::try_to_lock);
  if (!turn) return;
  points_.reset();
  held_.reset();
}

void Reference::copy_from(Pipeline& pipeline, const Matrix& matrix) {
  ResidentCloud& cloud = pipeline.cloud();
  Device& device = *cloud.engine().device;
  const Mapping mapping(device);
  const Mask& kept = pipeline.stack().mask();
  PositionView position = cloud.position(pipeline.stack().schema());
  std::vector<ResidentColumn> moved;
  if (matrix != identity) {
    for (Field& axis : moved_position()) moved.emplace_back(std::move(axis)).allocate(device, cloud.layout());
    const PositionView there{moved[0].overwrite(), moved[1].overwrite(), moved[2].overwrite()};
    cloud.engine().deriving->transform(position, kept.view(), matrix, false, there);
    position = there;
  }
  points_.emplace(device, position, kept.view(), static_cast<std::uint32_t>(cloud.count(kept)));
  is_on_gpu_ = device.is_gpu();
  warnings_.clear();
  crs_ = moved_system(pipeline.crs(), matrix, warnings_);
}

void Reference::read(Backend backend, const Progress& progress) {
  const ReferenceFiles source = parse_reference(text_);
  ReadOptions options{source.columns, progress, coprocessor_for(backend)};
  const Listed listed = with_folders_listed(source.files);
  if (listed.files.size() == 1)
    options.needed_fields = [&](const Table& model) { return needed_fields(model, source.steps, {}); };
  Engine engine(backend, Graphics::none);
  Pipeline pipeline(engine, read_source(listed.files, options), {.order = Order::file});
  if (progress) pipeline.stack().work_in_background();
  pipeline.set_steps(source.steps);
  pipeline.finish(part_of(progress, 1, 1));
  copy_from(pipeline, identity);
  std::ranges::copy(listed.warnings, std::back_inserter(warnings_));
  std::ranges::copy(all_warnings(pipeline), std::back_inserter(warnings_));
}

Findings Reference::serve(Search search, const std::string& cloud, const CoordinateSystem& crs,
                          const std::function<Findings(const Search&)>& work) {
  const std::scoped_lock turn(mutex_);
  if (!points_) {
    read(search.device.backend(), part_of(search.progress, 0, 0.5));
    search.progress = part_of(search.progress, 0.5, 1);
  } else if (is_on_gpu_ != search.device.is_gpu()) {
    move_to(*points_, search.device, *open_device(Backend::cuda_copy, Graphics::none));
    is_on_gpu_ = search.device.is_gpu();
  }
  const Compared compared{*points_, crs_, name_};
  const auto doubt = check_comparable(cloud, crs, name_, crs_);
  search.reference = &compared;
  Findings findings = work(search);
  if (doubt) findings.warnings.push_back(*doubt);
  if (points_->size() == 0) findings.warnings.push_back(fmt::format("the reference {} keeps no point", name_));
  std::ranges::copy(warnings_, std::back_inserter(findings.warnings));
  return findings;
}

std::shared_ptr<Reference> References::find(const std::string& text) {
  const std::scoped_lock turn(mutex_);
  std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Reference> reference = known_[text].lock();
  if (!reference) known_[text] = reference = std::make_shared<Reference>(text);
  return reference;
}

void References::lend(const std::string& text, std::shared_ptr<Reference> reference) {
  const std::scoped_lock turn(mutex_);
  known_[text] = held_[text] = std::move(reference);
}

void References::alias(const std::string& text, const std::shared_ptr<Reference>& reference) {
  const std::scoped_lock turn(mutex_);
  known_[text] = reference;
}

void References::hold_only(std::span<const Step> steps) {
  std::map<std::string, std::shared_ptr<Reference>> named;
  for (const Step& step : steps) {
    if (const auto text = reference_of(step)) named.emplace(*text, find(std::string(*text)));
  }
  const std::scoped_lock turn(mutex_);
  held_.swap(named);
}

void References::release_all_but(std::span<const Step> steps) {
  const std::scoped_lock turn(mutex_);
  for (const auto& lent : held_) {
    const auto uses = [&](const Step& step) { return step.enabled && reference_of(step) == lent.first; };
    if (std::ranges::none_of(steps, uses)) lent.second->release();
  }
}

}  // namespace cloudsieve
