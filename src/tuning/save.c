#include "tuning/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct saving {
    char path[TUNING_PATH_SIZE], lock[TUNING_PATH_SIZE + 32], draft[TUNING_PATH_SIZE + 32];
    bool is_named;     /* by the user, who may have meant another file */
    bool is_discarded; /* the old file, which may hold the user's edits */
    struct tuning_values values;
    struct tuning_record record;
    struct tuning_fault fault;
    char text[MOST_TUNING_BYTES];
};

/* Another node may be making them too. False, with errno, at one that cannot be made. */
static bool make_directories_for(char *path)
{
    bool exists = true;
    for (char *slash = path; exists && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        exists = access(path, F_OK) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    return exists;
}

/* Its holder removes a lock, so one that was waited for may be gone. Where the file system has no
 * locks, two saves at the same instant leave the later one's file. */
static int take_lock(const char *path)
{
    for (;;) {
        struct stat held, named;
        const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock < 0 || flock(lock, LOCK_EX) != 0 || fstat(lock, &held) != 0 ||
            (stat(path, &named) == 0 && named.st_ino == held.st_ino))
            return lock;
        close(lock);
    }
}

/* Leaves in the record what is worth keeping. False if the file is not ours to replace. */
static bool read_old_file(struct saving *saving)
{
    struct stat status;
    if (stat(saving->path, &status) != 0)
        return errno == ENOENT || tuning_fail_by_errno(&saving->fault);
    struct tuning_record *record = &saving->record;
    const struct hardware *hardware = &saving->values.hardware;
    const bool is_read = tuning_read(saving->path, record, &saving->fault);
    if (!S_ISREG(status.st_mode) || saving->fault.is_from_errno || record->format > TUNING_FORMAT ||
        (saving->is_named && record->format == 0 && status.st_size > 0))
        return false;
    const bool matches = hardware_matches(&record->values.hardware, hardware);
    if (saving->is_named && !matches)
        return tuning_fail(&saving->fault, 0,
                           "it is for other hardware; remove it, or name a directory");
    saving->is_discarded =
        !is_read || !matches || !tuning_is_fresh(record, hardware, &saving->fault);
    if (saving->is_discarded)
        memset(record, 0, sizeof *record);
    return true;
}

static bool write_draft(const struct saving *saving, size_t length)
{
    FILE *file = fopen(saving->draft, "wxe");
    if (!file)
        return false;
    const bool is_written = fwrite(saving->text, 1, length, file) == length && fflush(file) == 0 &&
                            fsync(fileno(file)) == 0;
    return fclose(file) == 0 && is_written;
}

static bool set_old_file_aside(const struct saving *saving)
{
    char old[sizeof saving->draft];
    snprintf(old, sizeof old, "%s.old", saving->path);
    return !saving->is_discarded || rename(saving->path, old) == 0;
}

static bool replace_file(struct saving *saving, bool is_trial)
{
    struct text text = text_in(saving->text, sizeof saving->text);
    tuning_format(&saving->record, &text);
    const struct word written = {text.data, text.data + text.length};
    if (!tuning_parse(written, &saving->record, &saving->fault))
        return false;

    unsigned long long unique = 0; /* process numbers repeat from node to node */
    if (getentropy(&unique, sizeof unique) != 0)
        return tuning_fail_by_errno(&saving->fault);
    snprintf(saving->draft, sizeof saving->draft, "%s.%llx", saving->path, unique);
    const bool is_replaced =
        write_draft(saving, text.length) &&
        (is_trial || (set_old_file_aside(saving) && rename(saving->draft, saving->path) == 0));
    if (!is_replaced)
        tuning_fail_by_errno(&saving->fault);
    if (is_trial || !is_replaced)
        unlink(saving->draft);
    return is_replaced;
}

static bool save_under_lock(struct saving *saving, const struct tuning *tuning,
                            const bool is_chosen[PRECISION_COUNT])
{
    char *target = realpath(saving->path, NULL); /* a link stays a link */
    if (target)
        snprintf(saving->path, sizeof saving->path, "%s", target);
    free(target);
    if (!make_directories_for(saving->path))
        return tuning_fail_by_errno(&saving->fault);
    snprintf(saving->lock, sizeof saving->lock, "%s.lock", saving->path);

    const int lock = take_lock(saving->lock);
    bool is_saved = read_old_file(saving);
    if (is_saved && tuning) {
        saving->values.tuning = *tuning;
        tuning_record_update(&saving->record, &saving->values, is_chosen);
    }
    is_saved = is_saved && replace_file(saving, !tuning);
    if (lock >= 0) {
        unlink(saving->lock);
        close(lock);
    }
    return is_saved;
}

bool tuning_save(const struct settings *settings, const struct hardware *hardware,
                 const struct tuning *tuning, const bool is_chosen[PRECISION_COUNT],
                 struct text *message)
{
    struct saving *saving = calloc(1, sizeof *saving);
    bool is_saved = false;
    if (!saving) {
        text_append(message, "out of host memory");
    } else if (settings->is_untuned) {
        text_append(message, "LUGE_TUNING is none, so there is no file to write");
    } else if (!tuning_own_path(settings, hardware, saving->path)) {
        text_append(message, "there is no home directory; set LUGE_TUNING to a file or directory");
    } else {
        saving->is_named = strcmp(saving->path, settings->tuning) == 0;
        saving->values.hardware = *hardware;
        is_saved = save_under_lock(saving, tuning, is_chosen);
        if (is_saved)
            text_append(message, "%s", saving->path);
        else
            text_append(message, "cannot write %s: %s", saving->path, saving->fault.cause);
    }
    free(saving);
    return is_saved;
}
