// The plain loops that a contest programmer would write. Prints the last Grundy value.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using std::min;
using std::vector;

static vector<int> seen(1 << 16, -1);
static int round_number = 0;

static void see(int value) { seen[value] = round_number; }

static int mex() {
    int value = 0;
    while (seen[value] == round_number) value++;
    round_number++;
    return value;
}

static int squares(int size) {
    vector<int> g(size + 1);
    for (int n = 0; n <= size; n++) {
        for (int r = 1; r * r <= n; r++) see(g[n - r * r]);
        g[n] = mex();
    }
    return g[size];
}

static int fibonacci_nim(int size) {
    vector<vector<int>> g(size + 1, vector<int>(size + 1));
    for (int n = 0; n <= size; n++)
        for (int cap = 0; cap <= size; cap++) {
            for (int t = 1; t <= min(n, cap); t++) see(g[n - t][min(2 * t, size)]);
            g[n][cap] = mex();
        }
    return g[size][size];
}

static int chomp3(int size) {
    const int side = size + 1;
    vector<int> g(side * side * side);
    auto at = [&](int a, int b, int c) -> int& { return g[(a * side + b) * side + c]; };
    for (int a = 1; a <= size; a++)
        for (int b = 0; b <= a; b++)
            for (int c = 0; c <= b; c++) {
                for (int x = 0; x < c; x++) see(at(a, b, x));
                for (int x = 0; x < b; x++) see(at(a, x, min(c, x)));
                for (int x = 1; x < a; x++) see(at(x, min(b, x), min(c, x)));
                at(a, b, c) = mex();
            }
    return at(size, size, size);
}

static int kayles(int size) {
    vector<int> g(size + 1);
    for (int n = 0; n <= size; n++) {
        for (int t = 1; t <= 2; t++)
            for (int a = 0; a <= n - t; a++) see(g[a] ^ g[n - t - a]);
        g[n] = mex();
    }
    return g[size];
}

static int wythoff(int size) {
    vector<vector<int>> g(size + 1, vector<int>(size + 1));
    for (int a = 0; a <= size; a++)
        for (int b = 0; b <= size; b++) {
            for (int x = 0; x < a; x++) see(g[x][b]);
            for (int y = 0; y < b; y++) see(g[a][y]);
            for (int k = 1; k <= min(a, b); k++) see(g[a - k][b - k]);
            g[a][b] = mex();
        }
    return g[size][size];
}

int main(int, char** arguments) {
    const std::string game = arguments[1];
    auto solve = game == "squares"         ? squares
                 : game == "fibonacci_nim" ? fibonacci_nim
                 : game == "chomp3"        ? chomp3
                 : game == "kayles"        ? kayles
                                           : wythoff;
    std::printf("%d\n", solve(std::atoi(arguments[2])));
}
