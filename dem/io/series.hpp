#pragma once

#include <exception>
#include <filesystem>

#include "dem/job/packing.hpp"

namespace grainpack {

/// The iterations of a solve as an animation: bed.pvd, which lists the files in bed_frames/.
class Series {
 public:
  /// Throws InputError if the folder could not be made.
  explicit Series(std::filesystem::path index);

  /// Takes the grains after the next iteration, and writes them at once. After the first hundred
  /// iterations, ever fewer are kept, as grains hardly move by then.
  void add(Packing packing);

  /// Adds the result as the last frame, and writes the index. A frame that could not be written
  /// throws only here, so that it does not cost the run its other files.
  void finish(const Packing& result);

 private:
  std::filesystem::path frame_name(Index iteration) const;
  void write_frame(Packing packing);

  std::filesystem::path index_;
  Index iteration_ = 0;
  std::vector<Index> kept_;
  std::exception_ptr failure_;
};

}  // namespace grainpack
