// Three-heap Nim as a contestant would write it.
#include <cstdio>

int main() {
    long long a, b, c;
    while (scanf("%lld %lld %lld", &a, &b, &c) == 3) {
        printf("%s\n", (a ^ b ^ c) ? "win" : "loss");
    }
}
