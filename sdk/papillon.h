/* What Papillon adds to the PAPI interface. Functions return PAPI_OK or a PAPI_E* code unless
 * their comment says otherwise. */
#ifndef PAPILLON_H
#define PAPILLON_H

#include "papi.h"
#include "papillon/config.h"
#include "papillon/counting.h"
#include "papillon/definitions.h"
#include "papillon/errors.h"
#include "papillon/formula.h"
#include "papillon/hosting.h"
#include "papillon/layers.h"
#include "papillon/metrics.h"
#include "papillon/regions.h"

#endif
