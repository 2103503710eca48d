/* Runs a command in a new session keyring, whose key "informer" holds "roots-own". */
#include <linux/keyctl.h>
#include <stddef.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SKIPPED = 77 };

int main(int argc, char **argv)
{
    const char *text = "roots-own";
    if (argc > 1 && syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL) >= 0 &&
        syscall(SYS_add_key, "user", "informer", text, strlen(text), KEY_SPEC_SESSION_KEYRING) >= 0)
        execvp(argv[1], argv + 1);
    return SKIPPED;
}
