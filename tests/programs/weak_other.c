#include "weak.h"

int other(int value) {
    return fallback(value + 1);
}
