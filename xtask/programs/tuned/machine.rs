use Op::*;

#[derive(Clone, Copy)]
enum Op {
    Push(i64),
    Load(usize),
    Store(usize),
    Add,
    Mul,
    Half,
    IsOdd,
    Less,
    Jump(usize),
    JumpIfZero(usize),
    Halt,
}

fn run(code: &[Op], variables: &mut [i64]) {
    let (mut stack, mut top, mut at) = ([0; 16], 0, 0);
    loop {
        let op = code[at];
        at += 1;
        match op {
            Push(value) => {
                stack[top] = value;
                top += 1;
            }
            Load(index) => {
                stack[top] = variables[index];
                top += 1;
            }
            Store(index) => {
                top -= 1;
                variables[index] = stack[top];
            }
            Add => {
                top -= 1;
                stack[top - 1] += stack[top];
            }
            Mul => {
                top -= 1;
                stack[top - 1] *= stack[top];
            }
            Half => stack[top - 1] >>= 1,
            IsOdd => stack[top - 1] &= 1,
            Less => {
                top -= 1;
                stack[top - 1] = i64::from(stack[top - 1] < stack[top]);
            }
            Jump(target) => at = target,
            JumpIfZero(target) => {
                top -= 1;
                if stack[top] == 0 {
                    at = target;
                }
            }
            Halt => return,
        }
    }
}

fn main() {
    #[rustfmt::skip]
    let code = vec![
        Load(0), Push(60_000), Less, JumpIfZero(33), Load(0), Store(1), Push(1), Load(1), Less,
        JumpIfZero(28), Load(2), Push(1), Add, Store(2), Load(1), IsOdd, JumpIfZero(24), Load(1),
        Push(3), Mul, Push(1), Add, Store(1), Jump(6), Load(1), Half, Store(1), Jump(6), Load(0),
        Push(1), Add, Store(0), Jump(0), Halt,
    ];
    let mut variables = [1, 0, 0];
    run(&code, &mut variables);
    println!("{}", variables[2]);
}
