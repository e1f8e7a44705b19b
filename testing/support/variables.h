/* The environment variables that steer the tests. */
#ifndef LUGE_TESTING_SUPPORT_VARIABLES_H
#define LUGE_TESTING_SUPPORT_VARIABLES_H
#include <stdint.h>

/* The variable's value, or `otherwise` if it is unset or empty. */
const char *test_variable(const char *name, const char *otherwise);
int64_t test_number(const char *name, int64_t otherwise);
#endif
