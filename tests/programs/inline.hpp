// Both inline_*.cpp files emit these, and the linker keeps one copy.
#pragma once

inline int clamp(int value) { return value > 5 ? 5 : value; }

namespace shapes {
template <typename T> struct Square {
    T area(T side) const { return side < 0 ? 0 : side * side; }
};
} // namespace shapes

int other(int value);
