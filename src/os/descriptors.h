/* Keeps the files that luge, hwloc and CUDA open off descriptors 0, 1 and 2. In a program that has
 * closed one of those, such a file would get the program's input or output. */
#ifndef LUGE_OS_DESCRIPTORS_H
#define LUGE_OS_DESCRIPTORS_H
#include <stdbool.h>

/* While any thread is between these two, the closed ones hold placeholders, on which reads and
 * writes still fail with EBADF. They nest, and cost one system call if all three are open. */
void descriptors_reserve(void);
void descriptors_release(void);

static inline void descriptors_release_at_end(const bool *unused)
{
    (void)unused;
    descriptors_release();
}

/* Until the end of the enclosing block. */
#define RESERVE_STANDARD_DESCRIPTORS()                                                             \
    __attribute__((cleanup(descriptors_release_at_end), unused)) const bool are_reserved =         \
        (descriptors_reserve(), true)

/* For luge's own programs: closefrom, which glibc has only from 2.34, but for one descriptor. */
void descriptors_close_from(int first, int kept);

/* libluge.so and the engine each have a copy of this code, and neither may remove a placeholder
 * that the other relies on. So the engine is given libluge.so's count as it is loaded. */
struct reservations;
struct reservations *descriptors_reservations(void);
void descriptors_share(struct reservations *);
#endif
