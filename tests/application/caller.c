/* An OpenCL program that is linked to the loader, with -fno-plt. It does what its words say, and
 * exits with 1 if the last call that it made had failed.
 *   list            prints each device's name         gpu, any   makes a context of that type
 *   null            prints the NULL platform's name   build      builds a kernel
 *   launch N        launches it N times               finish     waits for it
 *   queries N       asks N times, and prints the ns   threads T  queries in T threads from now on
 *   fork            the child goes on, and the parent waits for it
 *   children N      N children each make a call       exit N
 *   last            makes a context on the last device that was listed
 *   sandbox         from now on, making a socket kills it */
#include <CL/cl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROOM = 64, NAME_SIZE = 256 };

static cl_int error;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;

static void print_name(cl_device_id named)
{
    char name[NAME_SIZE] = "";
    clGetDeviceInfo(named, CL_DEVICE_NAME, sizeof name, name, NULL);
    puts(name);
}

static void list(void)
{
    cl_platform_id platforms[ROOM];
    cl_device_id devices[ROOM];
    cl_uint platform_count = 0;
    error = clGetPlatformIDs(ROOM, platforms, &platform_count);
    for (cl_uint i = 0, count = 0; i < platform_count; i++, count = 0) {
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, ROOM, devices, &count);
        for (cl_uint j = 0; j < count; j++)
            print_name(device = devices[j]);
    }
}

static void make_context(cl_device_type type)
{
    cl_device_id devices[ROOM];
    size_t size = 0;
    if (!(context = clCreateContextFromType(NULL, type, NULL, NULL, &error)))
        return;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size);
    for (size_t i = size / sizeof *devices; i--;)
        print_name(device = devices[i]);
}

static void build(void)
{
    const char *source = "kernel void twice(global int *a) { a[0] *= 2; /* private words */ }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    if ((error = clBuildProgram(program, 1, &device, "-DPRIVATE=1", NULL, NULL)))
        return;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, NAME_SIZE, NULL, &error);
    kernel = clCreateKernel(program, "twice", &error);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    queue = clCreateCommandQueue(context, device, 0, &error);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void *ask(void *count)
{
    cl_uint answer;
    double start = now();
    for (long i = 0; i < *(long *)count; i++)
        clGetDeviceInfo(device, i % 2 ? CL_DEVICE_ADDRESS_BITS : CL_DEVICE_VENDOR_ID, sizeof answer,
                        &answer, NULL);
    printf("%.1f\n", (now() - start) / (double)*(long *)count);
    return NULL;
}

static void ask_in_threads(long thread_count, long count)
{
    pthread_t threads[thread_count];
    for (long i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, ask, &count);
    for (long i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
}

static void leave_to_child(void)
{
    int status;
    fflush(stdout);
    if (fork() && wait(&status))
        exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
}

static void have_children(long count)
{
    for (cl_uint platforms; count--; wait(NULL))
        if (!fork())
            _exit(clGetPlatformIDs(0, NULL, &platforms));
}

static void forbid_sockets(void)
{
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
          &(struct sock_fprog){sizeof steps / sizeof *steps, steps});
    puts("OpenCL is now out of bounds");
}

int main(int argc, char **argv)
{
    long thread_count = 1;
    char name[NAME_SIZE] = "";
    for (char **word = argv + 1; argc && *word; word++) {
        long number = word[1] ? strtol(word[1], NULL, 10) : 0;
        if (strcmp(*word, "list") == 0)
            list();
        else if (strcmp(*word, "null") == 0 &&
                 !(error = clGetPlatformInfo(NULL, CL_PLATFORM_NAME, sizeof name, name, NULL)))
            puts(name);
        else if (strcmp(*word, "gpu") == 0 || strcmp(*word, "any") == 0)
            make_context(**word == 'g' ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL);
        else if (strcmp(*word, "last") == 0)
            context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
        else if (strcmp(*word, "build") == 0 && context)
            build();
        else if (strcmp(*word, "finish") == 0 && queue)
            error = clFinish(queue);
        else if (strcmp(*word, "threads") == 0)
            thread_count = number;
        else if (strcmp(*word, "queries") == 0)
            ask_in_threads(thread_count, number);
        else if (strcmp(*word, "fork") == 0)
            leave_to_child();
        else if (strcmp(*word, "children") == 0)
            have_children(number);
        else if (strcmp(*word, "sandbox") == 0)
            forbid_sockets();
        else if (strcmp(*word, "exit") == 0)
            return (int)number;
        for (long i = 0; strcmp(*word, "launch") == 0 && queue && i < number; i++)
            error =
                clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    }
    return error != CL_SUCCESS;
}
