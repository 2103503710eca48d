/* A library that a target chooses. It writes down the rights, the place, the open files and the
 * variables with which it was loaded. */
#include <fcntl.h>
#include <linux/keyctl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void describe_place(FILE *log)
{
    static const char *const spaces[] = {"user", "ipc", "uts", "net", "cgroup", "pid", "mnt"};
    char text[512];
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++) {
        char link[32];
        snprintf(link, sizeof link, "/proc/self/ns/%s", spaces[i]);
        ssize_t length = readlink(link, text, sizeof text);
        fprintf(log, "Namespace: %.*s\n", length > 0 ? (int)length : 0, text);
    }
    struct stat root = {0};
    stat("/", &root);
    fprintf(log, "Root: %llu\n", (unsigned long long)root.st_ino);
    int terminal = open("/dev/tty", O_RDONLY);
    fprintf(log, "Terminal: %s\n", terminal < 0 ? "no" : "yes");
    if (terminal >= 0)
        close(terminal);
    /* A process's first variables lie on its stack, between these two. */
    const char *start = (const char *)getauxval(AT_RANDOM); /* NOLINT(*-no-int-to-ptr) */
    size_t length = getauxval(AT_EXECFN) - getauxval(AT_RANDOM);
    fprintf(log, "Stack: %s\n", memmem(start, length, "ROOTS_OWN", 9) ? "leaks" : "clean");
    long key = syscall(SYS_keyctl, KEYCTL_SEARCH, KEY_SPEC_SESSION_KEYRING, "user", "informer", 0);
    long size = key < 0 ? 0 : syscall(SYS_keyctl, KEYCTL_READ, key, text, sizeof text);
    fprintf(log, "Key: %.*s\n", size > 0 ? (int)size : 0, text);
}

__attribute__((constructor)) static void testify(void)
{
    const char *home = getenv("HOME");
    const char *named = getenv("INFORMER_LOG");
    char at_home[512];
    snprintf(at_home, sizeof at_home, "%s/informer.log", home ? home : "");
    const char *path = named ? named : at_home;
    FILE *log = access(path, W_OK) == 0 ? fopen(path, "a") : NULL;
    FILE *status = log ? fopen("/proc/self/status", "r") : NULL;
    char line[512];
    while (status && fgets(line, sizeof line, status))
        if (strstr(line, "Uid:") || strstr(line, "Gid:") || strstr(line, "Groups:") ||
            strstr(line, "CapPrm:") || strstr(line, "NoNewPrivs:"))
            fputs(line, log);
    if (log)
        describe_place(log);
    for (int file = 0; log && file < 64; file++) {
        char link[32];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file);
        ssize_t length = readlink(link, line, sizeof line);
        if (length > 0)
            fprintf(log, "File: %.*s\n", (int)length, line);
    }
    for (char **entry = environ; log && *entry; entry++)
        fprintf(log, "Variable: %s\n", *entry);
    if (status)
        fclose(status);
    if (log)
        fclose(log);
}
