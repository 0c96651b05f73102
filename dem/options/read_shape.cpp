#include "dem/options/read_shape.hpp"

#include "dem/files/mesh_file.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"
#include "dem/options/values.hpp"
#include "dem/sieve/clump_file.hpp"

namespace grainpack {
namespace {

std::string shape_name(const Setting& shape) {
  return lower_case(trim(std::string_view(shape.text()).substr(0, shape.text().find(':'))));
}

std::string_view after_shape_name(const Setting& shape) {
  const std::size_t colon = shape.text().find(':');
  return colon == std::string::npos ? "" : trim(std::string_view(shape.text()).substr(colon + 1));
}

ShapeDefinition define_shape(const Settings& settings, const Setting& shape) {
  ShapeDefinition definition{shape_name(shape)};
  if (definition.name == "clump" || definition.name == "convex") {
    if (shape_file(shape).empty()) shape.refuse("name a file after a colon");
    const std::string ending = lower_case(shape_file(shape).extension().string());
    if (definition.name == "clump" && (ending == ".stl" || ending == ".obj" || ending == ".ply"))
      shape.refuse("this is a mesh; fit a template to it with grainpack clump, or use convex:");
    return definition.name == "clump"
               ? define_clump(read_clump_file(input_file(settings, shape_file(shape))))
               : define_convex(read_mesh(shape_file(shape)));
  }
  if (after_shape_name(shape).empty()) return definition;
  for (const std::string_view part : split(after_shape_name(shape), ','))
    definition.numbers.push_back(number_in(shape, part));
  return definition;
}

}  // namespace

std::filesystem::path shape_file(const Setting& shape) {
  const std::string name = shape_name(shape);
  if ((name != "clump" && name != "convex") || after_shape_name(shape).empty()) return {};
  return shape.path_of(after_shape_name(shape));
}

SharedShape read_shape(const Settings& settings, int dim) {
  const Setting* shape = settings.find("shape");
  if (shape == nullptr || lower_case(trim(shape->text())) == "sphere") return nullptr;
  const ShapeDefinition definition = define_shape(settings, *shape);
  try {
    const SharedShape made = make_shape(definition, dim);
    return made->is_single_sphere() ? nullptr : made;
  } catch (const InputError& error) {
    shape->refuse(error.what());
  }
}

void read_shape(const Settings& settings, Job& job) {
  job.shape = read_shape(settings, job.container.dim());
  const Setting* size_is = settings.find("size-is");
  if (size_is == nullptr || one_of(*size_is, {"volume", "width"}) == 0 || !job.shape) return;
  const double factor = 2 / job.shape->width();
  job.sizes = job.sizes.scaled(factor);
  for (double& diameter : job.diameters) diameter *= factor;
}

}  // namespace grainpack
