// Runs a command, and adds its peak memory to its output, as a last line.
//
// A process's peak starts from its parent's, and this is a far smaller parent than Python.
#include <cstdio>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count < 2) return 2;
    if (fork() == 0) {
        execvp(words[1], words + 1);
        _exit(127);
    }
    int status;
    rusage usage;
    if (wait4(-1, &status, 0, &usage) < 0 || !WIFEXITED(status)) return 1;
    std::printf("%ld\n", usage.ru_maxrss);
    return WEXITSTATUS(status);
}
