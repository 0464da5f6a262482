#include <stdio.h>

typedef struct { enum { PUSH, LOAD, STORE, ADD, MUL, HALF, IS_ODD, LESS, JUMP, JUMP_IF_ZERO, HALT } kind; long operand; } Op;

static void run(const Op *code, long *variables) {
    long stack[16], top = 0, at = 0;
    for (;;) {
        Op op = code[at++];
        switch (op.kind) {
        case PUSH: stack[top++] = op.operand; break;
        case LOAD: stack[top++] = variables[op.operand]; break;
        case STORE: variables[op.operand] = stack[--top]; break;
        case ADD: top--; stack[top - 1] += stack[top]; break;
        case MUL: top--; stack[top - 1] *= stack[top]; break;
        case HALF: stack[top - 1] >>= 1; break;
        case IS_ODD: stack[top - 1] &= 1; break;
        case LESS: top--; stack[top - 1] = stack[top - 1] < stack[top]; break;
        case JUMP: at = op.operand; break;
        case JUMP_IF_ZERO: if (stack[--top] == 0) at = op.operand; break;
        case HALT: return;
        }
    }
}

int main(void) {
    Op code[] = {
        {LOAD, 0}, {PUSH, 60000}, {LESS}, {JUMP_IF_ZERO, 33}, {LOAD, 0}, {STORE, 1},
        {PUSH, 1}, {LOAD, 1}, {LESS}, {JUMP_IF_ZERO, 28}, {LOAD, 2}, {PUSH, 1}, {ADD}, {STORE, 2}, {LOAD, 1}, {IS_ODD}, {JUMP_IF_ZERO, 24},
        {LOAD, 1}, {PUSH, 3}, {MUL}, {PUSH, 1}, {ADD}, {STORE, 1}, {JUMP, 6}, {LOAD, 1}, {HALF}, {STORE, 1}, {JUMP, 6},
        {LOAD, 0}, {PUSH, 1}, {ADD}, {STORE, 0}, {JUMP, 0}, {HALT},
    };
    long variables[] = {1, 0, 0};
    run(code, variables);
    printf("%ld\n", variables[2]);
}
