/* CUDA's behaviour is undefined while a program's constructors run. */
#ifndef LUGE_OS_BEFORE_MAIN_H
#define LUGE_OS_BEFORE_MAIN_H
#include <stdbool.h>

/* True on the main thread until it enters main. */
bool is_before_main(void);
#endif
