#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

Reader open_text(const OpenRequest& request);
std::optional<FirstRows> first_text_rows(const OpenRequest& request);
std::unique_ptr<Writer> csv_writer(const WriteRequest& request);
std::unique_ptr<Writer> txt_writer(const WriteRequest& request);
std::unique_ptr<Writer> xyz_writer(const WriteRequest& request);
std::unique_ptr<Writer> pts_writer(const WriteRequest& request);

}  // namespace cloudsieve::formats
