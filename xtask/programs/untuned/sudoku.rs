struct Board {
    cells: [u8; 81],
    rows: [u16; 9],
    columns: [u16; 9],
    boxes: [u16; 9],
}

fn box_of(cell: usize) -> usize {
    cell / 27 * 3 + cell % 9 / 3
}

impl Board {
    fn toggle(&mut self, cell: usize, digit: u8) {
        let bit = 1 << digit;
        self.cells[cell] ^= digit;
        self.rows[cell / 9] ^= bit;
        self.columns[cell % 9] ^= bit;
        self.boxes[box_of(cell)] ^= bit;
    }

    fn choices(&self, cell: usize) -> u16 {
        !(self.rows[cell / 9] | self.columns[cell % 9] | self.boxes[box_of(cell)]) & 0x3fe
    }

    fn count(&mut self) -> i64 {
        let open = (0..81).filter(|&cell| self.cells[cell] == 0);
        let Some(cell) = open.min_by_key(|&cell| self.choices(cell).count_ones()) else {
            return 1;
        };
        let (choices, mut total) = (self.choices(cell), 0);
        for digit in 1..=9 {
            if choices >> digit & 1 == 0 {
                continue;
            }
            self.toggle(cell, digit);
            total += self.count();
            self.toggle(cell, digit);
        }
        total
    }
}

fn main() {
    let mut board = Board {
        cells: [0; 81],
        rows: [0; 9],
        columns: [0; 9],
        boxes: [0; 9],
    };
    for cell in (0..81).filter(|cell| cell * 7 % 19 < 5) {
        board.toggle(cell, ((cell / 9 * 3 + cell / 27 + cell % 9) % 9 + 1) as u8);
    }
    println!("{}", board.count());
}
