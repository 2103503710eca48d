/* An OpenCL program that does what its arguments say, in order:
 *
 *   open NAME    opens a library, and takes the first that has OpenCL as its loader
 *   set NAME=V   sets a variable
 *   list         prints the number of devices, and fails if there is none
 *   context      makes one on the first platform
 *   say TEXT     prints it
 *   hold FILE    keeps it open, as a real driver does its node
 *   nap          sleeps for a moment
 *   thread       does the rest in a second thread
 *   fork         does the rest in a child
 *   fail, abort  ends so
 *   wait         prints "waiting", and never ends */
#include <CL/cl.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void list_devices(void *loader)
{
    __typeof__(clGetPlatformIDs) *get_platforms = loader ? dlsym(loader, "clGetPlatformIDs") : NULL;
    __typeof__(clGetDeviceIDs) *get_devices = loader ? dlsym(loader, "clGetDeviceIDs") : NULL;
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_uint total = 0;
    if (get_platforms && get_devices && get_platforms(8, platforms, &count) == CL_SUCCESS) {
        for (cl_uint i = 0; i < count && i < 8; i++) {
            cl_uint devices = 0;
            get_devices(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices);
            total += devices;
        }
    }
    printf("%u devices\n", total);
    if (!total)
        exit(3);
}

static void make_context(void *loader)
{
    __typeof__(clCreateContextFromType) *make = dlsym(loader, "clCreateContextFromType");
    if (!make(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL))
        exit(3);
}

static void go_on_in_a_child(void)
{
    int status = 0;
    if (fork() != 0 && wait(&status) > 0)
        exit(WEXITSTATUS(status));
}

static void *obey(void *arguments)
{
    void *loader = NULL;
    for (char **word = arguments; *word; word++) {
        if (strcmp(*word, "open") == 0) {
            void *library = dlopen(*++word, RTLD_NOW);
            loader = !loader && library && dlsym(library, "clGetPlatformIDs") ? library : loader;
        } else if (strcmp(*word, "set") == 0) {
            putenv(*++word);
        } else if (strcmp(*word, "list") == 0) {
            list_devices(loader);
        } else if (strcmp(*word, "context") == 0) {
            make_context(loader);
        } else if (strcmp(*word, "say") == 0) {
            puts(*++word);
        } else if (strcmp(*word, "hold") == 0) {
            open(*++word, O_RDWR);
        } else if (strcmp(*word, "nap") == 0) {
            usleep(500000);
        } else if (strcmp(*word, "fork") == 0) {
            go_on_in_a_child();
        } else if (strcmp(*word, "fail") == 0) {
            exit(4);
        } else if (strcmp(*word, "abort") == 0) {
            abort();
        } else if (strcmp(*word, "wait") == 0) {
            puts("waiting");
            pause();
        } else if (strcmp(*word, "thread") == 0) {
            pthread_t thread;
            pthread_create(&thread, NULL, obey, word + 1);
            pthread_join(thread, NULL);
            break;
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    obey(argv + (argc > 0));
    return 0;
}
