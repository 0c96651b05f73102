#include "dem/view/picture/font.hpp"

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>

#include <bit>
#include <stdexcept>

extern "C" const unsigned char grainpack_font[];
extern "C" const long grainpack_font_size;

namespace grainpack {
namespace {

void check_freetype(FT_Error error) {
  if (error != 0)
    throw std::runtime_error("cannot letter the picture: FreeType's error " +
                             std::to_string(error));
}

/// The glyph 0 stands for what the font lacks, and for bytes that are no UTF-8.
std::vector<unsigned> glyphs_of(FT_Face face, std::string_view text) {
  std::vector<unsigned> glyphs;
  for (std::size_t k = 0; k < text.size();) {
    const auto lead = static_cast<unsigned char>(text[k++]);
    int length = std::countl_one(lead);
    FT_ULong code = lead & (0x7FU >> length);
    bool is_valid = length != 1;
    for (; length > 1 && k < text.size() && (text[k] & 0xC0) == 0x80; --length)
      code = code << 6 | (text[k++] & 0x3F);
    is_valid = is_valid && length <= 1;
    // Hebrew and Arabic run from the right, and would come out backward.
    const bool is_leftward = code >= 0x590 && code < 0x900;
    glyphs.push_back(is_valid && !is_leftward ? FT_Get_Char_Index(face, code) : 0);
  }
  return glyphs;
}

}  // namespace

Font::Font() {
  FT_Library library = nullptr;
  check_freetype(FT_Init_FreeType(&library));
  library_.reset(library, FT_Done_FreeType);
  check_freetype(FT_New_Memory_Face(library, grainpack_font, grainpack_font_size, 0, &face_));
}

bool Font::has_letters_of(std::string_view text) const {
  return std::ranges::count(glyphs_of(face_, text), 0U) == 0;
}

double Font::advance(unsigned glyph) const {
  FT_Fixed units = 0;
  check_freetype(FT_Get_Advance(face_, glyph, FT_LOAD_NO_SCALE, &units));
  return static_cast<double>(units) / face_->units_per_EM;
}

double Font::width(std::string_view text) const {
  double sum = 0;
  for (const unsigned glyph : glyphs_of(face_, text)) sum += advance(glyph);
  return sum;
}

void Font::draw(Bitmap& image, std::string_view text, Vec3 at, double size, bool turned) {
  // FreeType counts 64ths of a pixel.
  constexpr double fine = 64;
  constexpr double capital_height = 0.73;
  check_freetype(FT_Set_Char_Size(face_, 0, std::lround(fine * size), 0, 0));
  const auto left = static_cast<int>(std::lround(at.x));
  const auto top = static_cast<int>(std::lround(at.y));
  const auto baseline = static_cast<int>(std::lround(capital_height * size / 2));
  double pen = 0;
  for (const unsigned glyph : glyphs_of(face_, text)) {
    FT_Vector shift{std::lround(fine * pen), 0};
    FT_Set_Transform(face_, nullptr, &shift);
    check_freetype(FT_Load_Glyph(face_, glyph, FT_LOAD_RENDER | FT_LOAD_NO_HINTING));
    const FT_Bitmap& bitmap = face_->glyph->bitmap;
    for (int row = 0; row < static_cast<int>(bitmap.rows); ++row) {
      for (int column = 0; column < static_cast<int>(bitmap.width); ++column) {
        const int along = face_->glyph->bitmap_left + column;
        const int down = baseline - face_->glyph->bitmap_top + row;
        image.blend(left + (turned ? down : along), top + (turned ? -along : down), ink_color,
                    bitmap.buffer[row * bitmap.pitch + column] / 255.0);
      }
    }
    pen += size * advance(glyph);
  }
}

}  // namespace grainpack
