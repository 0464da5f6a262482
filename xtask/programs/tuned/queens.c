#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { long size; bool *columns, *rising, *falling; } Board;

static void mark(Board *board, long row, long column, bool is_taken) {
    board->columns[column] = is_taken;
    board->rising[row + column] = is_taken;
    board->falling[row - column + board->size] = is_taken;
}

static long count(Board *board, long row) {
    if (row == board->size) return 1;
    long total = 0;
    for (long column = 0; column < board->size; column++) {
        if (board->columns[column] || board->rising[row + column] || board->falling[row - column + board->size]) continue;
        mark(board, row, column, true);
        total += count(board, row + 1);
        mark(board, row, column, false);
    }
    return total;
}

int main(void) {
    for (long size = 4; size <= 12; size++) {
        Board board = {size, calloc(size, 1), calloc(2 * size, 1), calloc(2 * size, 1)};
        printf("%ld\n", count(&board, 0));
    }
}
