//! Times one area of Rust's libraries, named by the first argument. Each module has a twin in Osier.

mod allocation;
mod codecs;
mod collections;
mod documents;
mod harness;
mod mathematics;
mod numbers;
mod sorting;
mod streams;
mod text;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    match arguments[1].as_str() {
        "map" => collections::maps(),
        "sorted" => collections::sorted_maps(),
        "queue" => collections::queues(),
        "sort" => sorting::run(),
        "allocation" => allocation::run(),
        "format" => numbers::format(),
        "parse" => numbers::parse(),
        "text" => text::strings(),
        "read" => streams::read(&arguments[2])?,
        "write" => streams::write(&arguments[2]),
        "json" => documents::run(),
        "regex" => text::patterns()?,
        "sha256" => codecs::digests(),
        "base64" => codecs::armour(),
        "math" => mathematics::run(),
        other => return Err(format!("there is no area {other}").into()),
    }
    Ok(())
}
