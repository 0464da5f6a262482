struct Board {
    size: usize,
    columns: Vec<bool>,
    rising: Vec<bool>,
    falling: Vec<bool>,
}

impl Board {
    fn mark(&mut self, row: usize, column: usize, is_taken: bool) {
        self.columns[column] = is_taken;
        self.rising[row + column] = is_taken;
        self.falling[row + self.size - column] = is_taken;
    }

    fn count(&mut self, row: usize) -> i64 {
        if row == self.size {
            return 1;
        }
        let mut total = 0;
        for column in 0..self.size {
            if self.columns[column]
                || self.rising[row + column]
                || self.falling[row + self.size - column]
            {
                continue;
            }
            self.mark(row, column, true);
            total += self.count(row + 1);
            self.mark(row, column, false);
        }
        total
    }
}

fn main() {
    for size in 4..=12 {
        let mut board = Board {
            size,
            columns: vec![false; size],
            rising: vec![false; 2 * size],
            falling: vec![false; 2 * size],
        };
        println!("{}", board.count(0));
    }
}
