#include "inline.hpp"

int other(int value) { return shapes::Square<int>().area(clamp(value) - 2); }
