/* For test scripts: succeeds if there is a GPU to test on, and otherwise prints why not. */
#include "testing/support/gpu.h"

#include <stdio.h>

int main(void)
{
    const char *obstacle = gpu_obstacle();
    if (obstacle)
        puts(obstacle);
    return obstacle != NULL;
}
