#include "testing/interpose/soak/partner.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int line = -1;
static pid_t second;

bool partner_start(void)
{
    int ends[2];
    second = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    if (second < 0) {
        perror("the second process");
        abort();
    }
    line = ends[second == 0];
    close(ends[second != 0]);
    if (second == 0)
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    return second == 0;
}

void partner_meet(void)
{
    char token = 0;
    if (line >= 0 && send(line, &token, 1, MSG_NOSIGNAL) == 1)
        recv(line, &token, 1, 0);
}

bool partner_passed(void)
{
    if (second == 0)
        return true;
    close(line); /* or it would wait for a meeting that a crash has called off */
    int status = -1;
    return waitpid(second, &status, 0) == second && status == 0;
}
