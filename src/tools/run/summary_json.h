/* The summary for `luge run --json`. */
#ifndef LUGE_TOOLS_RUN_SUMMARY_JSON_H
#define LUGE_TOOLS_RUN_SUMMARY_JSON_H
#include "front/report/digest.h"

/* Appends one line to the file. It goes to stderr if the path is null or cannot be written. */
void summary_write_json(const struct digest *, const char *program, const char *path);
#endif
