#ifndef LUGE_TESTING_UNIT_ENGINE_JSON_H
#define LUGE_TESTING_UNIT_ENGINE_JSON_H
#include <stdbool.h>

/* Whether the text is one JSON value, made of arrays, objects, strings without escapes and numbers
 * without exponents. */
bool is_plain_json(const char *text);
#endif
