/* semtune as a back end of libCEED. Link libsemtune_ceed, or name it in LD_PRELOAD. */
#ifndef SEMTUNE_CEED_H
#define SEMTUNE_CEED_H

#include "semtune.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes /gpu/hip/semtune, /gpu/cuda/semtune and /cpu/self/semtune known to CeedInit. Loading the
 * library does that too, so the call is only needed to keep a linker from dropping it. It may be
 * repeated, and returns libCEED's error code. */
SEMTUNE_API int semtune_ceed_register(void);

#ifdef __cplusplus
}
#endif

#endif
