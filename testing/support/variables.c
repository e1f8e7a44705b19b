#include "testing/support/variables.h"

#include <stdlib.h>

const char *test_variable(const char *name, const char *otherwise)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the environment changes only before luge is loaded */
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

int64_t test_number(const char *name, int64_t otherwise)
{
    const char *value = test_variable(name, NULL);
    return value ? strtoll(value, NULL, 10) : otherwise;
}
