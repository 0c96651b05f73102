// Text in UTF-8, set in the font that cmake/Font.cmake builds in.
#pragma once

#include <memory>
#include <string_view>

#include "dem/view/picture/bitmap.hpp"

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace grainpack {

class Font {
 public:
  Font();

  bool has_letters_of(std::string_view text) const;
  /// In multiples of the font's size.
  double width(std::string_view text) const;

  /// The text starts at `at`, which is halfway up its capitals. Turned text reads upward.
  void draw(Bitmap& image, std::string_view text, Vec3 at, double size, bool turned = false);
  void draw_centred(Bitmap& image, std::string_view text, Vec3 at, double size) {
    draw(image, text, at - Vec3{size * width(text) / 2, 0, 0}, size);
  }

 private:
  double advance(unsigned glyph) const;

  std::shared_ptr<FT_LibraryRec_> library_;
  /// It goes with the library.
  FT_FaceRec_* face_ = nullptr;
};

}  // namespace grainpack
