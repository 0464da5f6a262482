struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

fn multiply(a: &Matrix, b: &Matrix) -> Matrix {
    let size = a.size;
    let mut product = Matrix {
        size,
        cells: vec![0.0; size * size],
    };
    for row in 0..size {
        for k in 0..size {
            let factor = a.cells[row * size + k];
            for column in 0..size {
                product.cells[row * size + column] += factor * b.cells[k * size + column];
            }
        }
    }
    product
}

fn count_primes(limit: usize) -> usize {
    let mut is_prime = vec![true; limit];
    for n in 2..limit {
        if !is_prime[n] {
            continue;
        }
        let mut multiple = n * n;
        while multiple < limit {
            is_prime[multiple] = false;
            multiple += n;
        }
    }
    is_prime[2..].iter().filter(|flag| **flag).count()
}

fn main() {
    let size = 401;
    let a = Matrix {
        size,
        cells: (0..size * size)
            .map(|index| (index % 17) as f64 / 64.0)
            .collect(),
    };
    let fourth = multiply(&multiply(&multiply(&a, &a), &a), &a);
    let primes: usize = (0..20).map(|extra| count_primes(1_000_000 + extra)).sum();
    println!("{:.0} {primes}", fourth.cells.iter().sum::<f64>());
}
