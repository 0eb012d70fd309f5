// A plain memoised search of the mask games in bench/games: mask_search GAME ARGUMENT...
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_map>
#include <vector>

using Mask = std::uint64_t;

std::unordered_map<Mask, std::uint8_t> known;

// Every value in these games is below 64.
template <class Moves> int value(Mask position, const Moves &moves) {
    if (auto found = known.find(position); found != known.end()) return found->second;
    Mask seen = 0;
    moves(position, [&](Mask next) { seen |= Mask{1} << value(next, moves); });
    return known[position] = __builtin_ctzll(~seen);
}

// The bit of a cell, or 0 off the board.
Mask cell(int row, int column, int rows, int columns) {
    bool is_inside = 0 <= row && row < rows && 0 <= column && column < columns;
    return is_inside ? Mask{1} << (row * columns + column) : 0;
}

// A move needs some bits to be set and others to be clear, and leaves `(position & keeps) | sets`.
struct Move {
    Mask set, clear, keeps, sets;
};

std::vector<Move> listed_moves(const std::string &game) {
    std::vector<Move> moves;
    int rows = game == "dominoes" ? 4 : 5, columns = game == "pegs" ? 5 : 6;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            auto at = [&](int down, int right) {
                return cell(row + down, column + right, rows, columns);
            };
            if (game == "dominoes") {
                for (Mask other : {at(0, 1), at(1, 0)})
                    if (other) moves.push_back({at(0, 0) | other, 0, ~(at(0, 0) | other), 0});
            } else if (game == "knights") {
                Mask covered = at(0, 0);
                for (int down = -2; down <= 2; down++)
                    for (int right = -2; right <= 2; right++)
                        if (std::abs(down * right) == 2) covered |= at(down, right);
                moves.push_back({at(0, 0), 0, ~covered, 0});
            } else {
                for (auto [down, right] : {std::pair{0, 1}, {0, -1}, {1, 0}, {-1, 0}}) {
                    Mask pegs = at(0, 0) | at(down, right), hole = at(2 * down, 2 * right);
                    if (hole) moves.push_back({pegs, hole, ~pegs, hole});
                }
            }
        }
    }
    return moves;
}

int main(int count, char **words) {
    if (count < 3) return 2;
    std::string game = words[1];
    // A second argument goes in the upper half.
    Mask root = std::stoull(words[2]) | (count > 3 ? std::stoull(words[3]) << 32 : 0);
    int answer;
    if (game == "juniper_green") {
        const int top = 30;
        answer = value(root, [](Mask position, auto visit) {
            std::uint32_t used = position, last = position >> 32;
            for (std::uint32_t number = 1; number <= top; number++)
                if (!(used >> number & 1) && (number % last == 0 || last % number == 0))
                    visit(used | 1u << number | Mask{number} << 32);
        });
    } else if (game == "two_colours") {
        const int size = 16;
        answer = value(root, [](Mask position, auto visit) {
            for (Mask blank = ~(position | position >> 32) & ((1 << size) - 1); blank;
                 blank &= blank - 1) {
                Mask vertex = blank & -blank;
                Mask near = vertex << 1 | vertex >> 1 | vertex << (size - 1) | vertex >> (size - 1);
                for (int shift : {0, 32})
                    if (!(position >> shift & near & 0xffffffff)) visit(position | vertex << shift);
            }
        });
    } else {
        answer = value(root, [moves = listed_moves(game)](Mask position, auto visit) {
            for (const Move &move : moves)
                if ((position & (move.set | move.clear)) == move.set)
                    visit((position & move.keeps) | move.sets);
        });
    }
    std::printf("%d\n", answer);
    // Freeing the table is no part of the search.
    std::fflush(stdout);
    std::_Exit(0);
}
