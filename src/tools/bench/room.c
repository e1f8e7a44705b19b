#include "tools/bench/room.h"

#include "tools/bench/proc.h"

#include <stdlib.h>

bool room_place(struct room *room, struct problem *problem)
{
    const size_t bytes = problem_bytes(problem);
    if (bytes > room->bytes) {
        /* Linux would grant more than it has, and kill the process later. */
        if ((double)(bytes - room->bytes) > host_bytes_available())
            return false;
        void *grown = realloc(room->block, bytes);
        if (!grown)
            return false;
        *room = (struct room){grown, bytes};
    }
    problem_place(problem, room->block);
    return true;
}
