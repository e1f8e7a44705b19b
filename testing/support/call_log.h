/* Reads LUGE_LOG as it grows: the only way to see from outside which route a call took. */
#ifndef LUGE_TESTING_SUPPORT_CALL_LOG_H
#define LUGE_TESTING_SUPPORT_CALL_LOG_H
#include <stdbool.h>
#include <stdint.h>

struct logged_call {
    bool on_devices; /* route=device */
    bool guarded;    /* an accuracy guard chose the method */
    int64_t slabs, device_bytes;
    char method[32];
    char line[1024];
};

void call_log_follow(const char *path);

/* Takes the next unread line about a call. False if there is none. */
bool call_log_next(struct logged_call *call);

/* Takes all unread lines, and counts those with route=device. */
int64_t call_log_count_offloaded(void);
#endif
