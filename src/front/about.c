/* The native API's fixed texts. */
#include "config.h"
#include "luge.h"

const char *luge_version(void)
{
    return PACKAGE_VERSION;
}

const char *luge_strerror(int result)
{
    switch (result) {
    case 0:
        return "success";
    case LUGE_ERROR_SETTING:
        return "no such setting, or a value that it does not accept";
    case LUGE_ERROR_TOO_LARGE:
        return "a size is too large to index";
    case LUGE_ERROR_NO_MEMORY:
        return "out of memory";
    case LUGE_ERROR_NO_LAPACK:
        return "no LAPACK was found to run the call on the CPU; set LUGE_LAPACK to one";
    case LUGE_ERROR_NOT_OFFLOADED:
        return "the call could not be offloaded, and LUGE_STRICT or an array on a GPU rules out "
               "the CPU";
    case LUGE_ERROR_DEVICE_LOST:
        return "a device failed while writing the result, which is now NaN unless it is on a GPU";
    default:
        if (result > 0)
            return "the matrix is singular";
        return result > -1000 ? "an argument is wrong" : "unknown error";
    }
}
