#include "testing/interpose/hosts/assumed.h"

#include "model/offload.h"

int assumed_cores(void)
{
    return offload_rates_assumed().cores;
}
