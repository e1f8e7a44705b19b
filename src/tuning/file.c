#include "tuning/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *tuning_site_directory = LUGE_SYSCONFDIR "/luge";

static const char SUFFIX[] = ".tuning";

/* A file that this process has tried. */
struct known_file {
    struct known_file *older;
    atomic_bool has_warning;
    char path[];
};

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct known_file *_Atomic newest_known;

/* Too much for a caller's stack. */
struct search {
    char path[TUNING_PATH_SIZE], directory[SETTING_PATH_SIZE], warning[LINE_SIZE];
    struct tuning_record record;
    struct tuning_fault fault;
};

static struct known_file *get_to_know(const char *path)
{
    for (;;) {
        struct known_file *newest = newest_known, *file = newest;
        while (file && strcmp(file->path, path) != 0)
            file = file->older;
        const size_t size = strlen(path) + 1;
        if (file || !(file = calloc(1, sizeof *file + size)))
            return file;
        memcpy(file->path, path, size);
        file->older = newest;
        if (atomic_compare_exchange_strong(&newest_known, &newest, file))
            return file;
        free(file);
    }
}

/* In lower case, with a hyphen for each run of what is awkward in a file's name. */
static void append_model(struct text *path, const char *name)
{
    const char *gap = "";
    for (; *name; name++) {
        const char c = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        const bool is_plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '+';
        if (is_plain)
            text_append(path, "%s%c", gap, c);
        gap = is_plain ? "" : "-";
    }
}

/* Such as nvidia-h200_4x_amd-epyc-9654_32t.tuning. Nothing before the first _ but the GPU. */
static void path_in(const char *directory, const struct hardware *hardware,
                    char path[TUNING_PATH_SIZE])
{
    struct text text = text_in(path, TUNING_PATH_SIZE);
    text_append(&text, "%s%s", directory, strchr(directory, '\0')[-1] == '/' ? "" : "/");
    append_model(&text, hardware->gpu);
    text_append(&text, "_%dx_", hardware->gpus);
    if (hardware->devices != hardware->gpus)
        text_append(&text, "as-%d_", hardware->devices);
    if (hardware->other_gpu[0]) {
        append_model(&text, hardware->other_gpu);
        text_append(&text, "_");
    }
    append_model(&text, hardware->cpu);
    text_append(&text, "_%dt%s", hardware->threads, SUFFIX);
}

static bool names_a_file(const struct settings *settings)
{
    struct stat status;
    const char *path = settings->tuning;
    return path[0] && strchr(path, '\0')[-1] != '/' &&
           !(stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

/* The one that LUGE_TUNING names, or else the user's. XDG has relative paths ignored. */
static bool own_directory(const struct settings *settings, char directory[SETTING_PATH_SIZE])
{
    const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");
    int length = 0;
    if (settings->tuning[0])
        length = snprintf(directory, SETTING_PATH_SIZE, "%s", settings->tuning);
    else if (config && config[0] == '/')
        length = snprintf(directory, SETTING_PATH_SIZE, "%s/luge", config);
    else if (home && home[0] == '/')
        length = snprintf(directory, SETTING_PATH_SIZE, "%s/.config/luge", home);
    return 0 < length && length < SETTING_PATH_SIZE;
}

bool tuning_own_path(const struct settings *settings, const struct hardware *hardware,
                     char path[TUNING_PATH_SIZE])
{
    char directory[SETTING_PATH_SIZE];
    if (names_a_file(settings))
        snprintf(path, TUNING_PATH_SIZE, "%s", settings->tuning);
    else if (own_directory(settings, directory))
        path_in(directory, hardware, path);
    else
        return false;
    return true;
}

static bool exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0;
}

static bool has_suffix(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, SUFFIX) == 0;
}

/* Replaces a path from path_in with the latest in its directory that is for the same GPU. */
static bool find_gpu_file(const char *directory, char path[TUNING_PATH_SIZE])
{
    char *name = strrchr(path, '/') + 1;
    const size_t gpu_length = strcspn(name, "_") + 1;
    DIR *listing = opendir(directory);
    if (!listing)
        return false;
    time_t latest = 0;
    bool is_found = false;
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the listing is this thread's own */
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        struct stat status;
        if (strncmp(entry->d_name, name, gpu_length) != 0 || !has_suffix(entry->d_name) ||
            fstatat(dirfd(listing), entry->d_name, &status, 0) != 0)
            continue;
        if (!is_found || status.st_mtime > latest ||
            (status.st_mtime == latest && strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(entry->d_name) + 1);
            latest = status.st_mtime;
            is_found = true;
        }
    }
    closedir(listing);
    return is_found;
}

/* The hardware's own file in any directory comes before one that only shares its GPU. */
static bool find_file(const struct settings *settings, const struct hardware *hardware,
                      struct search *search)
{
    if (names_a_file(settings)) {
        snprintf(search->path, sizeof search->path, "%s", settings->tuning);
        return true;
    }
    const char *directories[2];
    int count = 0;
    if (own_directory(settings, search->directory))
        directories[count++] = search->directory;
    if (!settings->tuning[0])
        directories[count++] = tuning_site_directory;
    for (int turn = 0; turn < 2 * count; turn++) {
        const char *directory = directories[turn % count];
        path_in(directory, hardware, search->path);
        if (turn < count ? exists(search->path) : find_gpu_file(directory, search->path))
            return true;
    }
    return false;
}

bool tuning_fail_by_errno(struct tuning_fault *fault)
{
    char cause[128];
    fault->is_from_errno = true;
    return tuning_fail(fault, 0, "%s", strerror_r(errno, cause, sizeof cause));
}

/* Text that is copied from a web page has them. */
static struct word without_no_break_spaces(char *text, size_t length)
{
    for (size_t i = 1; i < length; i++)
        if (text[i - 1] == '\xc2' && text[i] == '\xa0')
            text[i - 1] = text[i] = ' ';
    return (struct word){text, text + length};
}

static bool parse_file(int descriptor, size_t size, struct tuning_record *record,
                       struct tuning_fault *fault)
{
    char *text = malloc(size + 1);
    size_t length = 0;
    ssize_t got = text ? 1 : -1;
    while (got > 0 && length < size) {
        got = TEMP_FAILURE_RETRY(read(descriptor, text + length, size - length));
        length += (size_t)max64(0, got);
    }
    const bool is_parsed = got < 0
                               ? tuning_fail_by_errno(fault)
                               : tuning_parse(without_no_break_spaces(text, length), record, fault);
    free(text);
    return is_parsed;
}

bool tuning_read(const char *path, struct tuning_record *record, struct tuning_fault *fault)
{
    memset(record, 0, sizeof *record);
    struct stat status;
    if (stat(path, &status) != 0)
        return tuning_fail_by_errno(fault);
    if (!S_ISREG(status.st_mode)) /* just opening a FIFO or a device can have effects */
        return tuning_fail(fault, 0, "it is not a regular file");
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return tuning_fail_by_errno(fault);
    bool is_read = false;
    if (fstat(descriptor, &status) != 0) /* a save may have replaced it since */
        tuning_fail_by_errno(fault);
    else if (status.st_size > MOST_TUNING_BYTES)
        tuning_fail(fault, 0, "it is larger than %d KiB", MOST_TUNING_BYTES >> 10);
    else
        is_read = parse_file(descriptor, (size_t)status.st_size, record, fault);
    close(descriptor);
    return is_read;
}

/* What a file leaves unsaid suits any hardware. */
static bool name_matches(const char *in_file, const char *name)
{
    return !in_file[0] || word_is(word_trimmed(in_file), name);
}

static bool count_matches(int in_file, int count)
{
    return in_file == 0 || in_file == count;
}

bool hardware_matches(const struct hardware *in_file, const struct hardware *hardware)
{
    return name_matches(in_file->gpu, hardware->gpu) &&
           name_matches(in_file->other_gpu, hardware->other_gpu) &&
           name_matches(in_file->cpu, hardware->cpu) &&
           count_matches(in_file->gpus, hardware->gpus) &&
           count_matches(in_file->devices, hardware->devices) &&
           count_matches(in_file->threads, hardware->threads);
}

#define LINE_OF(record, member)                                                                    \
    ((record)->at[offsetof(struct tuning_values, hardware.member) / sizeof(int)].line)

bool tuning_is_fresh(const struct tuning_record *record, const struct hardware *hardware,
                     struct tuning_fault *fault)
{
    const struct hardware *in_file = &record->values.hardware;
    if (!name_matches(in_file->gpu, hardware->gpu))
        return tuning_fail(fault, LINE_OF(record, gpu), "it is for %s, not for %s", in_file->gpu,
                           hardware->gpu);
    if (!count_matches(in_file->cublas, hardware->cublas))
        return tuning_fail(fault, LINE_OF(record, cublas),
                           "it is for cuBLAS %d, which this luge does not use; run luge tune again",
                           in_file->cublas);
    return true;
}

static void warn(struct search *search)
{
    struct text line = text_in(search->warning, sizeof search->warning);
    text_append(&line, "luge: tuning file ");
    text_append_quoted(&line, search->path);
    if (search->fault.line > 0)
        text_append(&line, ", line %d", search->fault.line);
    text_append(&line, ": %s; using the built-in model", search->fault.cause);
    text_write_line(&line, STDERR_FILENO);
}

static struct tuning_source load_file(struct search *search, const struct hardware *hardware,
                                      struct tuning *tuning)
{
    struct known_file *file = get_to_know(search->path);
    if (!file)
        return (struct tuning_source){0};
    const struct tuning_record *record = &search->record;
    const struct hardware *in_file = &record->values.hardware;
    const bool is_read = tuning_read(search->path, &search->record, &search->fault);
    if (is_read && tuning_is_fresh(record, hardware, &search->fault)) {
        const bool is_whole = hardware->threads > 0 && hardware_matches(in_file, hardware);
        tuning_record_apply(record, is_whole, tuning);
        return (struct tuning_source){file->path, is_whole};
    }
    const bool serves_other_gpu =
        is_read && in_file->gpu[0] && name_matches(in_file->gpu, hardware->other_gpu);
    if (!serves_other_gpu && !atomic_exchange(&file->has_warning, true))
        warn(search);
    return (struct tuning_source){0};
}

struct tuning_source tuning_load(const struct settings *settings, const struct hardware *hardware,
                                 struct tuning *tuning)
{
    struct tuning_source source = {0};
    struct search *search = settings->is_untuned ? NULL : malloc(sizeof *search);
    if (search && find_file(settings, hardware, search))
        source = load_file(search, hardware, tuning);
    free(search);
    return source;
}
