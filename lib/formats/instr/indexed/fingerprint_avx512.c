#define XXH_VECTOR XXH_AVX512
#define FINGERPRINT_TARGET "avx512f"
#define FINGERPRINT_FUNCTION fingerprint_avx512
#include "formats/instr/indexed/fingerprint_width.h"
