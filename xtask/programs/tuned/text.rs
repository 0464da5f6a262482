use std::fmt::Write;

fn main() {
    let (names, mut text) = (["alder", "birch", "cedar", "hazel", "osier"], String::new());
    for index in 0..1_200_000 {
        writeln!(text, "{},{index},{}", names[index % 5], index * 7919 % 1000).unwrap();
    }
    let (mut total, mut osiers) = (0, 0);
    for line in text.lines() {
        let mut fields = line.split(',');
        if fields.next() == Some("osier") {
            osiers += 1;
        }
        for field in fields {
            total += field.parse::<i64>().unwrap();
        }
    }
    println!("{} {osiers} {total}", text.len());
}
