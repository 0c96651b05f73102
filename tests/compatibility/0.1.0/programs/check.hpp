// Written against grainpack 0.1.0, and frozen: do not edit it to make a change pass.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

inline void check(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: %s does not hold\n", file, line, text);
  std::exit(1);
}

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <class Error, class Action>
bool throws(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return *error.what() != '\0';
  }
  return false;
}
