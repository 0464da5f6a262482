#include <stdint.h>
#include <stdio.h>

typedef struct { uint8_t cells[81]; uint16_t rows[9], columns[9], boxes[9]; } Board;

static long box_of(long cell) { return cell / 27 * 3 + cell % 9 / 3; }

static void toggle(Board *board, long cell, int digit) {
    board->cells[cell] ^= digit;
    board->rows[cell / 9] ^= 1 << digit;
    board->columns[cell % 9] ^= 1 << digit;
    board->boxes[box_of(cell)] ^= 1 << digit;
}

static unsigned choices_at(const Board *board, long cell) {
    return ~(board->rows[cell / 9] | board->columns[cell % 9] | board->boxes[box_of(cell)]) & 0x3fe;
}

static long count(Board *board) {
    long cell = -1, fewest = 10, total = 0;
    for (long other = 0; other < 81; other++) {
        if (board->cells[other]) continue;
        long ways = __builtin_popcount(choices_at(board, other));
        if (ways < fewest) fewest = ways, cell = other;
    }
    if (cell < 0) return 1;
    unsigned choices = choices_at(board, cell);
    for (int digit = 1; digit <= 9; digit++) {
        if (!(choices >> digit & 1)) continue;
        toggle(board, cell, digit);
        total += count(board);
        toggle(board, cell, digit);
    }
    return total;
}

int main(void) {
    Board board = {0};
    for (long cell = 0; cell < 81; cell++) {
        if (cell * 7 % 19 < 5) toggle(&board, cell, (cell / 9 * 3 + cell / 27 + cell % 9) % 9 + 1);
    }
    printf("%ld\n", count(&board));
}
