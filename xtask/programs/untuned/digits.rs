const BASE: u64 = 1_000_000_000;

fn scale(number: &mut Vec<u32>, factor: u64) {
    let mut carry = 0;
    for limb in number.iter_mut() {
        let product = *limb as u64 * factor + carry;
        *limb = (product % BASE) as u32;
        carry = product / BASE;
    }
    if carry > 0 {
        number.push(carry as u32);
    }
}

fn multiply(a: &[u32], b: &[u32]) -> Vec<u32> {
    let mut product = vec![0u32; a.len() + b.len()];
    for i in 0..a.len() {
        let mut carry = 0;
        for j in 0..b.len() {
            let sum = product[i + j] as u64 + a[i] as u64 * b[j] as u64 + carry;
            product[i + j] = (sum % BASE) as u32;
            carry = sum / BASE;
        }
        product[i + b.len()] = carry as u32;
    }
    product
}

fn digit_sum(number: &[u32]) -> i64 {
    let mut sum = 0;
    for &limb in number {
        let mut rest = limb;
        while rest > 0 {
            sum += (rest % 10) as i64;
            rest /= 10;
        }
    }
    sum
}

fn main() {
    let mut factorial = vec![1];
    for factor in 2..=12_000 {
        scale(&mut factorial, factor);
    }
    println!(
        "{} {}",
        digit_sum(&factorial),
        digit_sum(&multiply(&factorial, &factorial))
    );
}
