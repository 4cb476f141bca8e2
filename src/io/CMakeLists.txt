add_library(cloudsieve_io STATIC
  cloud_file.cpp conventions.cpp input_file.cpp join.cpp merge.cpp output_file.cpp preview.cpp raw_floats.cpp read.cpp
  records.cpp runs.cpp source.cpp stream.cpp subset.cpp unnamed_columns.cpp wkt.cpp write.cpp writer.cpp
  e57/packets.cpp e57/pages.cpp e57/read.cpp
  las/chunk_table.cpp las/fields.cpp las/header.cpp las/laz.cpp las/plan.cpp las/read.cpp las/write.cpp
  npy/read.cpp npy/write.cpp
  pcd/read.cpp pcd/write.cpp
  ply/read.cpp ply/write.cpp
  text/layout.cpp text/lines.cpp text/read.cpp text/rows.cpp text/write.cpp)
target_link_libraries(cloudsieve_io PUBLIC cloudsieve_cloud
                      PRIVATE FastFloat::fast_float packages::laszip packages::lzf pugixml::pugixml)
