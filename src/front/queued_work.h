/* The calls that are in the engine or waiting for it, by their estimated seconds. */
#ifndef LUGE_FRONT_QUEUED_WORK_H
#define LUGE_FRONT_QUEUED_WORK_H
#include <stdbool.h>

/* Adds a call, unless it should expect to wait for more than `patience` seconds. */
bool queued_work_add(double seconds, double patience);
void queued_work_remove(double seconds);
#endif
