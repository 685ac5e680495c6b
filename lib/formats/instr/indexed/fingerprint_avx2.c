#define XXH_VECTOR XXH_AVX2
#define FINGERPRINT_TARGET "avx2"
#define FINGERPRINT_FUNCTION fingerprint_avx2
#include "formats/instr/indexed/fingerprint_width.h"
