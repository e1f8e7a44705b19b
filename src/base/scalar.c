#include "base/scalar.h"

#include <float.h>

const struct scalar scalars[PRECISION_COUNT] = {
    {PRECISION_S, 's', sizeof(float), 1, false, FLT_EPSILON / 2, FLT_MIN},
    {PRECISION_D, 'd', sizeof(double), 1, true, DBL_EPSILON / 2, DBL_MIN},
    {PRECISION_C, 'c', 2 * sizeof(float), 2, false, FLT_EPSILON / 2, FLT_MIN},
    {PRECISION_Z, 'z', 2 * sizeof(double), 2, true, DBL_EPSILON / 2, DBL_MIN},
};

double _Complex scalar_load(const struct scalar *type, const void *element)
{
    switch (type->precision) {
    case PRECISION_S:
        return *(const float *)element;
    case PRECISION_D:
        return *(const double *)element;
    case PRECISION_C:
        return *(const float _Complex *)element;
    default:
        return *(const double _Complex *)element;
    }
}

void scalar_store(const struct scalar *type, void *element, double _Complex value)
{
    switch (type->precision) {
    case PRECISION_S:
        *(float *)element = (float)value;
        break;
    case PRECISION_D:
        *(double *)element = (double)value;
        break;
    case PRECISION_C:
        *(float _Complex *)element = (float _Complex)value;
        break;
    default:
        *(double _Complex *)element = value;
    }
}
