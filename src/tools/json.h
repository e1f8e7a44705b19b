/* Writes JSON on one line. Each function adds a member with that key to the open object, or for a
 * null key an item to the open array. */
#ifndef LUGE_TOOLS_JSON_H
#define LUGE_TOOLS_JSON_H
#include "base/text.h"

/* There is one document at a time, whose outer object is open from the start. */
void json_begin(void);
struct text json_end(void); /* its data is to be freed */
void json_print(void);      /* ends it too, and writes it to stdout */

/* The brackets are those of an object or an array. */
void json_open(const char *key, char bracket);
void json_close(char bracket);

/* A null string is null. A byte that is not UTF-8 becomes U+FFFD. */
void json_string(const char *key, const char *string);
void json_integer(const char *key, int64_t);
void json_number(const char *key, double);
void json_bool(const char *key, bool);
void json_null(const char *key);

/* Negative for null. */
void json_count(const char *key, int64_t);

/* An array of the parts between separators, but for empty ones. */
void json_split(const char *key, const char *string, const char *separator);
#endif
