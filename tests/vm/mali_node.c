/* Has the kernel make /dev/mali0, a character device that can only be opened and closed, for as
 * long as this runs. To udev, systemd and control groups it is a device like any other. */
#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

static union {
    struct fuse_in_header header;
    char bytes[FUSE_MIN_READ_BUFFER];
} request;

static void reply(int cuse, int error, void *body, size_t size)
{
    struct fuse_out_header header = {(uint32_t)(sizeof header + size), -error,
                                     request.header.unique};
    if (writev(cuse, (struct iovec[]){{&header, sizeof header}, {body, size}}, 2) < 0)
        perror("/dev/cuse");
}

int main(void)
{
    struct {
        struct cuse_init_out settings;
        char name[sizeof "DEVNAME=mali0"];
    } __attribute__((packed)) device = {{.major = FUSE_KERNEL_VERSION,
                                         .minor = FUSE_KERNEL_MINOR_VERSION,
                                         .max_read = 4096,
                                         .max_write = 4096},
                                        "DEVNAME=mali0"};
    int cuse = open("/dev/cuse", O_RDWR);
    while (cuse >= 0 && read(cuse, &request, sizeof request) > 0) {
        if (request.header.opcode == CUSE_INIT)
            reply(cuse, 0, &device, sizeof device);
        else if (request.header.opcode == FUSE_OPEN)
            reply(cuse, 0, &(struct fuse_open_out){0}, sizeof(struct fuse_open_out));
        else if (request.header.opcode != FUSE_INTERRUPT)
            reply(cuse, request.header.opcode == FUSE_RELEASE ? 0 : ENOSYS, NULL, 0);
    }
    perror("/dev/cuse");
    return 1;
}
