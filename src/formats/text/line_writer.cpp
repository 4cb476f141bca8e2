#include "formats/text/line_writer.hpp"

#include <algorithm>

#include "formats/limits.hpp"
#include "formats/text/cell_printer.hpp"

namespace cloudsieve::formats {
namespace {

class LineWriter final : public Writer {
 public:
  LineWriter(const WriteRequest& request, LineFormat format) : file_(request.file), format_(std::move(format)) {
    for (const Transfer& cell : format_.cells) printers_.emplace_back(request.table, cell);
    for (const std::string& text : format_.around) longest_row_ += text.size() + CellPrinter::longest;
    check_readable(printers_.size(), format_.header(0));
    file_.write(format_.header(0));
  }

  void append(const Table& table, Rows rows) override {
    const std::size_t block = 2 * max_record_bytes / longest_row_;
    write_blocks(file_, (rows.size() + block - 1) / block, [&](std::size_t index) {
      const Rows part = rows.subspan(index * block, std::min(block, rows.size() - index * block));
      std::string text(part.size() * longest_row_, '\0');
      char* to = text.data();
      for (const std::uint32_t row : part) {
        for (std::size_t i = 0; i < printers_.size(); ++i)
          to = printers_[i].print(put(to, format_.around[i]), table, row);
        to = put(to, format_.around.back());
      }
      text.resize(to - text.data());
      return text;
    });
    count_ += rows.size();
  }

  void finish(const Progress& /*progress*/) override {
    file_.write(format_.footer);
    file_.write_at(0, format_.header(count_));
  }

 private:
  static char* put(char* to, const std::string& text) { return std::ranges::copy(text, to).out; }

  OutputFile& file_;
  LineFormat format_;
  std::vector<CellPrinter> printers_;
  std::size_t longest_row_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Writer> line_writer(const WriteRequest& request, LineFormat format) {
  return std::make_unique<LineWriter>(request, std::move(format));
}

}  // namespace cloudsieve::formats
