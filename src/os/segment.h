/* Memory that other processes of this user and node can attach. It is a System V segment that is
 * removed from the start, so it needs no file and no descriptor, and goes with its last process. */
#ifndef LUGE_OS_SEGMENT_H
#define LUGE_OS_SEGMENT_H
#include <stddef.h>
#include <stdint.h>

/* On another node the number means something else. So the memory begins with the key, which is
 * random, positive and exact as a double. */
struct segment_name {
    int64_t number, key;
};

/* Zeros follow the key. Null, with errno, if there is none. */
void *segment_create(size_t bytes, struct segment_name *);

/* Null unless this node has that segment, and it still begins with its key. */
void *segment_attach(size_t bytes, struct segment_name);

/* Takes null too. */
void segment_detach(void *);
#endif
