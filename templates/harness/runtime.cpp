// The support code of a checked C++ program. It is compiled without instrumentation.
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

const int RESET_EXIT_CODE = 77;
const int END_OF_REQUESTS_EXIT_CODE = 78;
FILE* requests;
int reply_descriptor;

// AddressSanitizer reserves terabytes at startup, so the memory limit is set afterwards, relative to that.
__attribute__((constructor)) void limit_memory() {
    unsigned long data_pages;
    FILE* statistics = fopen("/proc/self/statm", "r");
    if (!statistics) return;
    if (fscanf(statistics, "%*u %*u %*u %*u %*u %lu", &data_pages) == 1) {
        rlim_t bytes = data_pages * getpagesize() + MEMORY_LIMIT_BYTES;
        rlimit limit = {bytes, bytes};
        setrlimit(RLIMIT_DATA, &limit);
    }
    fclose(statistics);
}

}  // namespace

namespace stonetrace {

// Returns in a forked worker. The parent forks a new one after each reset or crash, which restores every global.
void start_worker(const char* stdout_path) {
    requests = fdopen(dup(0), "r");
    reply_descriptor = dup(1);
    dup2(open("/dev/null", O_RDONLY), 0);
    dup2(open(stdout_path, O_WRONLY | O_APPEND), 1);
    bool is_reset = true;
    while (fork() > 0) {
        int status;
        wait(&status);
        int exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        if (exit_code == END_OF_REQUESTS_EXIT_CODE) _exit(0);
        is_reset = exit_code == RESET_EXIT_CODE;
        if (!is_reset) dprintf(reply_descriptor, "{\"exited\":%d}\n", status);
    }
    if (is_reset) dprintf(reply_descriptor, "\n\"ready\"\n");
}

// Returns the piles of the next request, each after a space.
const char* read_input() {
    static char* request;
    static size_t capacity;
    if (getline(&request, &capacity, requests) <= 0) _exit(END_OF_REQUESTS_EXIT_CODE);
    if (strcmp(request, "reset\n") == 0) _exit(RESET_EXIT_CODE);
    return strchr(request, ' ');
}

void write_answer(const char* json) {
    fflush(stdout);
    dprintf(reply_descriptor, "{\"answer\":%s}\n", json);
}

}  // namespace stonetrace

// AddressSanitizer does not track initialisation. Instead, -ftrivial-auto-var-init fills each uninitialised variable
// with a pattern, as the allocator does for the heap, and -fsanitize-coverage=trace-cmp passes every comparison here.
extern "C" {

void __sanitizer_print_stack_trace();

static void check_operand(uint64_t operand, uint64_t mask) {
    const uint64_t CLANG_STACK = 0xAAAAAAAAAAAAAAAA, GCC_STACK = 0xFEFEFEFEFEFEFEFE, HEAP = 0xBEBEBEBEBEBEBEBE;
    if (operand != (CLANG_STACK & mask) && operand != (GCC_STACK & mask) && operand != (HEAP & mask)) return;
    dprintf(2, "runtime error: use of an uninitialised value\n");
    __sanitizer_print_stack_trace();
    _exit(1);
}

void __sanitizer_cov_trace_const_cmp4(uint32_t, uint32_t operand) { check_operand(operand, UINT32_MAX); }

void __sanitizer_cov_trace_const_cmp8(uint64_t, uint64_t operand) { check_operand(operand, UINT64_MAX); }

void __sanitizer_cov_trace_cmp4(uint32_t left, uint32_t right) {
    check_operand(left, UINT32_MAX);
    check_operand(right, UINT32_MAX);
}

void __sanitizer_cov_trace_cmp8(uint64_t left, uint64_t right) {
    check_operand(left, UINT64_MAX);
    check_operand(right, UINT64_MAX);
}

// GCC's runtime does not define these.
void __sanitizer_cov_trace_cmpf(float, float) {}
void __sanitizer_cov_trace_cmpd(double, double) {}

}
