/* Child processes. Each is in a job object, which ends all that it starts, even if we die. */
#include "wide.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { KILL_GRACE_MS = 500, PIPE_SIZE = 1 << 20, FATAL_APP_EXIT = 0x40000015 };
static const char child_flag[] = "--as-worker-of-" CLINFO_VERSION;

struct child {
    struct arena *arena;
    HANDLE mapping;
    void *memory;
    HANDLE job;
    HANDLE process; /* NULL when it is not running */
    HANDLE output;
};

static void close_handle(HANDLE *handle)
{
    if (*handle && *handle != INVALID_HANDLE_VALUE)
        CloseHandle(*handle);
    *handle = NULL;
}

struct child *child_new(struct arena *arena, size_t memory_size, void **memory)
{
    struct child *child = arena_array(arena, 1, sizeof *child);
    child->arena = arena;
    child->mapping =
        CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, (DWORD)memory_size, NULL);
    if (child->mapping)
        child->memory = *memory = MapViewOfFile(child->mapping, FILE_MAP_WRITE, 0, 0, 0);
    if (child->memory)
        return child;
    errno = last_errno();
    close_handle(&child->mapping);
    return NULL;
}

static wchar_t *environment_block(struct arena *arena, const string_list *environment)
{
    struct text block = {0};
    EACH(entry, *environment) {
        const wchar_t *wide = widened(arena, *entry);
        text_add_n(&block, wide, (wcslen(wide) + 1) * sizeof *wide);
    }
    wchar_t *copy = arena_array(arena, block.length / sizeof *copy + 2, sizeof *copy);
    memcpy(copy, text_string(&block), block.length);
    text_free(&block);
    return copy;
}

/* The child gets these handles and no others. Returns errno. */
static int create_process(struct child *child, const struct launch *launch, HANDLE input,
                          HANDLE output, PROCESS_INFORMATION *made)
{
    struct arena *arena = child->arena;
    HANDLE inherited[] = {input, output, child->mapping};
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        SetHandleInformation(inherited[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = input,
                                              .hStdOutput = output,
                                              .hStdError = output},
                              .lpAttributeList = arena_array(arena, size, sizeof(void *))};
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
        return last_errno();
    const char *command =
        arena_printf(arena, "clinfo %s %lu", child_flag, HandleToULong(child->mapping));
    bool created =
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  inherited, sizeof inherited, NULL, NULL) &&
        CreateProcessW(module_file(arena, NULL), widened(arena, command), NULL, NULL, TRUE,
                       CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
                           EXTENDED_STARTUPINFO_PRESENT,
                       environment_block(arena, &launch->environment), NULL, &startup.StartupInfo,
                       made);
    int error = created ? 0 : last_errno();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    return error;
}

int child_start(struct child *child, const struct launch *launch)
{
    if (launch->identity || launch->circumstances.limits.count)
        return ENOSYS;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE output = NULL;
    if (!(child->job = CreateJobObjectW(NULL, NULL)) ||
        !SetInformationJobObject(child->job, JobObjectExtendedLimitInformation, &limits,
                                 sizeof limits) ||
        !CreatePipe(&child->output, &output, NULL, PIPE_SIZE))
        return last_errno();
    HANDLE input = open_existing("NUL", GENERIC_READ, 0);
    PROCESS_INFORMATION made = {0};
    int error = create_process(child, launch, input, output, &made);
    close_handle(&input);
    close_handle(&output);
    if (error)
        return error;
    child->process = made.hProcess;
    AssignProcessToJobObject(child->job, child->process);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return 0;
}

void end_at_once(int status)
{
    /* NOLINTNEXTLINE(bugprone-signal-handler): abort() calls its handler as a plain function */
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}

/* An exception's filter can be given nothing, so this one variable is global. */
static struct {
    char *path;
    size_t size;
} crash;

void note_crashes_in(char *path, size_t size)
{
    crash.path = path;
    crash.size = size;
}

/* The system's own libraries fault on a caller's behalf. The heap may be damaged, so none is used.
 */
static void note_crash_at(const void *code)
{
    static const wchar_t *const runtime[] = {NULL, L"ntdll", L"kernelbase", L"msvcrt", L"ucrtbase"};
    HMODULE module = NULL;
    wchar_t path[MAX_PATH];
    if (!crash.path || !GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, code, &module))
        return;
    for (size_t i = 0; i < COUNT_OF(runtime); i++)
        if (module == GetModuleHandleW(runtime[i]))
            return;
    if (GetModuleFileNameW(module, path, MAX_PATH))
        WideCharToMultiByte(CP_UTF8, 0, path, -1, crash.path, (int)crash.size, NULL, NULL);
}

static LONG WINAPI end_with_exception(EXCEPTION_POINTERS *exception)
{
    note_crash_at(exception->ExceptionRecord->ExceptionAddress);
    end_at_once((int)exception->ExceptionRecord->ExceptionCode);
}

/* abort() would otherwise look like exit(3). */
static void end_as_aborted(int number)
{
    (void)number;
    end_at_once(FATAL_APP_EXIT);
}

bool inherit_from_parent(int argc, char **argv, struct inheritance *inheritance)
{
    if (argc != 3 || strcmp(argv[1], child_flag) != 0)
        return false;
    HANDLE mapping = ULongToHandle(strtoul(argv[2], NULL, 10));
    *inheritance = (struct inheritance){.memory = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0),
                                        .channel = -1};
    if (!inheritance->memory)
        return false;
    /* No dialog and no debugger may keep a crashed worker waiting. */
    SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_with_exception);
    signal(SIGABRT, end_as_aborted);
    return true;
}

void wait_for_children(struct child *const *children, size_t count, double seconds)
{
    HANDLE processes[MOST_CHILDREN];
    for (size_t i = 0; i < count; i++)
        processes[i] = children[i]->process;
    WaitForMultipleObjects((DWORD)count, processes, FALSE, (DWORD)(seconds * 1000) + 1);
}

size_t child_read(struct child *child, enum child_pipe pipe, char *bytes, size_t size)
{
    DWORD waiting = 0;
    DWORD got = 0;
    if (pipe == CHILD_OUTPUT && PeekNamedPipe(child->output, NULL, 0, NULL, &waiting, NULL) &&
        waiting)
        ReadFile(child->output, bytes, waiting < size ? waiting : (DWORD)size, &got, NULL);
    return got;
}

bool child_has_ended(struct child *child)
{
    return WaitForSingleObject(child->process, 0) == WAIT_OBJECT_0;
}

double child_processor_seconds(const struct child *child)
{
    const double tick = 100e-9;
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used;
    if (!QueryInformationJobObject(child->job, JobObjectBasicAccountingInformation, &used,
                                   sizeof used, NULL))
        return -1;
    return (double)(used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart) * tick;
}

/* A status such as exit(-1) gives has the reserved bit 28 set, and no exception does. */
static bool is_exception(DWORD code)
{
    return code >> 30 && !(code >> 28 & 1);
}

struct child_ending child_end(struct child *child)
{
    DWORD code = 0;
    if (!child_has_ended(child))
        TerminateProcess(child->process, EXIT_FAILURE);
    TerminateJobObject(child->job, EXIT_FAILURE);
    WaitForSingleObject(child->process, KILL_GRACE_MS);
    GetExitCodeProcess(child->process, &code);
    close_handle(&child->process);
    return (struct child_ending){.crashed = is_exception(code), .code = (int)code};
}

int child_setup_error(const struct child *child)
{
    (void)child;
    return 0;
}

bool child_is_copy(const struct child *child)
{
    (void)child;
    return false;
}

void child_free(struct child *child)
{
    if (child->process)
        child_end(child);
    close_handle(&child->job);
    close_handle(&child->output);
    UnmapViewOfFile(child->memory);
    close_handle(&child->mapping);
}
