// Structs as bytes: their members in order, without names or padding. A string or a vector starts
// with its length, and an optional with whether it has a value.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>

#include "dem/model/errors.hpp"

namespace grainpack::record {

static_assert(std::endian::native == std::endian::little);

/// Specialised for each struct, with a function `of` that ties the members of one.
template <class T>
struct Members {
  /// For pairs and arrays.
  static auto& of(auto& tuple) { return tuple; }
};

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept List = requires(T list) { list.resize(0); };
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
void write(std::string& out, const T& value) {
  if constexpr (Number<T>) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (List<T>) {
    write(out, std::uint64_t{value.size()});
    if constexpr (Number<typename T::value_type>) {
      out.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    } else {
      for (const auto& item : value) write(out, item);
    }
  } else if constexpr (Optional<T>) {
    write(out, value.has_value());
    if (value) write(out, *value);
  } else {
    std::apply([&](const auto&... member) { (write(out, member), ...); }, Members<T>::of(value));
  }
}

inline void expect_bytes(std::string_view in, std::uint64_t count, std::size_t each) {
  if (count > in.size() / each) throw InputError("it is cut off");
}

template <class T>
void take(std::string_view& in, T* numbers, std::size_t count) {
  expect_bytes(in, count, sizeof(T));
  if (count > 0) std::memcpy(numbers, in.data(), count * sizeof(T));
  in.remove_prefix(count * sizeof(T));
}

/// Takes a value off the front. Throws InputError with the bare cause.
template <class T>
void read(std::string_view& in, T& value) {
  if constexpr (Number<T>) {
    take(in, &value, 1);
  } else if constexpr (List<T>) {
    std::uint64_t size = 0;
    read(in, size);
    expect_bytes(in, size, 1);
    value.resize(size);
    if constexpr (Number<typename T::value_type>) {
      take(in, value.data(), size);
    } else {
      for (auto& item : value) read(in, item);
    }
  } else if constexpr (Optional<T>) {
    bool has_value = false;
    read(in, has_value);
    if (has_value) read(in, value.emplace());
  } else {
    std::apply([&](auto&... member) { (read(in, member), ...); }, Members<T>::of(value));
  }
}

}  // namespace grainpack::record
