/* The most that settings can ask for. */
#ifndef LUGE_BASE_BOUNDS_H
#define LUGE_BASE_BOUNDS_H

enum { MAX_DEVICES = 16, MAX_BLOCK = 4096, MAX_THREADS = 256 };
#endif
