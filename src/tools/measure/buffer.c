/* The block of host memory that problems take turns in. */
#include "tools/measure/problem.h"
#include "tools/measure/proc.h"

#include <stdlib.h>

bool buffer_place(struct buffer *buffer, struct problem *problem)
{
    const size_t bytes = (size_t)problem_bytes(problem);
    if (bytes > buffer->bytes) {
        /* Linux would grant more than it has, and kill the process later. */
        if ((double)(bytes - buffer->bytes) > host_bytes_available())
            return false;
        void *grown = realloc(buffer->block, bytes);
        if (!grown)
            return false;
        *buffer = (struct buffer){grown, bytes};
    }
    problem_place(problem, buffer->block);
    return true;
}
