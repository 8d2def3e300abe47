/* Runs one kernel for each request, in the order of fields that opencl.rs writes. Reply: the
 * final contents of every buffer. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <signal.h>
#include <unistd.h>

#include "message.h"

enum { SECONDS_TO_BUILD = 120, MOST_ARGUMENTS = 16 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

/* CHECK is for calls that return their status, and CREATE for those that return an object. */
static cl_int status;
#define CHECK(call) \
    do { \
        if ((status = (call)) != CL_SUCCESS) FAIL("%s returned %d", #call, status); \
    } while (0)
#define CREATE(handle, function, ...) \
    do { \
        handle = function(__VA_ARGS__, &status); \
        if (status != CL_SUCCESS) FAIL("%s returned %d", #function, status); \
    } while (0)

static void open_device(void) {
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    CREATE(context, clCreateContext, NULL, 1, &device, NULL, NULL);
    CREATE(queue, clCreateCommandQueueWithProperties, context, device, NULL);
}

static void give_up(int signal_number) {
    static const char message[] = "it did not end in time\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _Exit(1);
}

static cl_program take_program(void) {
    Blob code = take_blob();
    cl_program program;
    CREATE(program, clCreateProgramWithIL, context, code.data, code.size);
    /* With its own optimiser on, pocl gives wrong results for some loops. */
    if (clBuildProgram(program, 1, &device, "-cl-opt-disable", NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        FAIL("the build failed: %s", log);
    }
    return program;
}

static void run_job(void) {
    alarm(SECONDS_TO_BUILD);
    cl_program program = take_program();
    cl_kernel kernel;
    CREATE(kernel, clCreateKernel, program, take_string());

    uint32_t seconds = take_word(), work_items = take_word(), count = take_word();
    if (count > MOST_ARGUMENTS) FAIL("%u arguments are too many", count);
    cl_mem buffers[MOST_ARGUMENTS] = {0};
    Blob arguments[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t is_buffer = take_word();
        Blob given = arguments[i] = take_blob();
        if (is_buffer) {
            CREATE(buffers[i], clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, given.size,
                   (void *)given.data);
            CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
        } else {
            CHECK(clSetKernelArg(kernel, i, given.size, given.data));
        }
    }

    alarm(seconds);
    size_t global = work_items, local = 1;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    CHECK(clFinish(queue));
    alarm(0);

    for (uint32_t i = 0; i < count; i++) {
        if (!buffers[i]) continue;
        void *contents = (void *)arguments[i].data;
        CHECK(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, arguments[i].size, contents, 0,
                                  NULL, NULL));
        reply_blob(contents, arguments[i].size);
        CHECK(clReleaseMemObject(buffers[i]));
    }
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
}

int main(void) {
    open_device();
    signal(SIGALRM, give_up);
    while (receive_request()) {
        run_job();
        finish_reply();
    }
    _Exit(0);
}
