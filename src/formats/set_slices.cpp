#include <utility>
#include "formats/file_set.hpp"
#include "formats/stream.hpp"

namespace cloudsieve {
namespace {

class SetSlices final : public SliceReader {
 public:
  SetSlices(std::shared_ptr<const FileSet> files, NeededFields needed)
      : files_(std::move(files)), needed_(std::move(needed)) {}

  bool prepare_for(const std::filesystem::path& output, const WriteOptions& options) override {
    if (!options.indices.empty()) formats::check_limits(files_->points(), 0);
    const formats::Format& format = formats::output_format(output);
    const bool is_copy =
        files_->files().size() == 1 && format.quantised && &format == formats::origin_of(files_->model()).format;
    needs_all_values_ |= !is_copy;
    return !options.keep_organized;
  }

  void each(std::size_t points, const Progress& progress, const Visitor& visit) override {
    if (std::exchange(needs_all_values_, false))
      files_ = std::make_shared<FileSet>(files_->for_output(part_of(progress, 0, 0)));
    const std::uint64_t total = files_->points();
    std::uint64_t done = 0;
    for (file_ = 0; done < total; ++file_) {
      const double end = static_cast<double>(done + files_->files()[file_].points);
      files_->each_slice(file_, points, needed_, part_of(progress, 1.0 * done / total, end / total),
                         [&](Table& slice, std::uint64_t first, const Progress& rest) {
                           first_index_ = first;
                           done += slice.size;
                           visit(slice, done == total, rest);
                         });
    }
    if (Table empty = files_->model(); total == 0) visit(empty, /*is_last=*/true, progress);
  }

 private:
  std::shared_ptr<const FileSet> files_;
  NeededFields needed_;
  bool needs_all_values_ = false;
};

}  // namespace

std::unique_ptr<SliceReader> slices_of(std::shared_ptr<const FileSet> files, NeededFields needed) {
  return std::make_unique<SetSlices>(std::move(files), std::move(needed));
}

}  // namespace cloudsieve
