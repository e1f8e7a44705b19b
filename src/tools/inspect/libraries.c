#include "tools/inspect/libraries.h"

#include "tools/message.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A library that is a named pipe would hold the loader up for ever. */
enum { PATIENCE_SECONDS = 20 };

static bool cut_from_last(char *line, const char *marker)
{
    char *last = NULL;
    for (char *next = line; (next = strstr(next, marker)); next++)
        last = next;
    if (last)
        *last = '\0';
    return last != NULL;
}

void libraries_read_line(char *line, library_visitor *visit, void *context)
{
    if (*line++ != '\t')
        return;
    if (cut_from_last(line, " => not found\n")) {
        visit(line, false, context);
    } else if (cut_from_last(line, " (0x")) {
        const char *arrow = strstr(line, " => "), *path = arrow ? arrow + strlen(" => ") : line;
        if (arrow || strchr(path, '/') || access(path, F_OK) == 0) /* the vDSO is no file */
            visit(path, true, context);
    }
}

/* This command's loader, never the one that the binary names. Of the variables that steer it, only
 * the search path is kept: others make it run code. */
static _Noreturn void become_loader(const char *binary, int output)
{
    void *handle = dlopen(LD_SO, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *loader = NULL;
    char *path = realpath(binary, NULL), *search = NULL; /* $ORIGIN is the real file's folder */
    const char *folders = getenv("LD_LIBRARY_PATH");
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &loader) != 0 || !path ||
        asprintf(&search, "LD_LIBRARY_PATH=%s", folders ? folders : "") < 0)
        _exit(EXIT_FAILURE);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* a damaged file can crash it */
    sigset_t only_alarm;
    sigemptyset(&only_alarm);
    sigaddset(&only_alarm, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &only_alarm, NULL);
    alarm(PATIENCE_SECONDS);
    execve(loader->l_name, (char *[]){loader->l_name, path, NULL},
           (char *[]){"LD_TRACE_LOADED_OBJECTS=1", search, NULL});
    _exit(EXIT_FAILURE);
}

bool libraries_visit(const char *binary, library_visitor *visit, void *context)
{
    int ends[2], status = -1;
    if (pipe(ends) != 0)
        return false;
    signal(SIGCHLD, SIG_DFL);
    const pid_t child = fork();
    if (child == 0)
        become_loader(binary, ends[1]);
    close(ends[1]);
    FILE *list = allocated(fdopen(ends[0], "r"));
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, list) > 0;)
        libraries_read_line(line, visit, context);
    free(line);
    fclose(list);
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
