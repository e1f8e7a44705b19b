/* The part of luge info that says what this process has of the node, and why. */
#ifndef LUGE_TOOLS_INFO_SHARE_H
#define LUGE_TOOLS_INFO_SHARE_H
#include "front/engine_abi.h"

/* Nothing for a lone process, unless a launcher's variable is at fault. */
void print_rank(void);

void print_devices(const struct settings *, const struct node_report *);
void print_threads(const struct settings *, int threads);
#endif
