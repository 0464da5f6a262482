//! Figures as people read them.

pub fn bytes(count: u64) -> String {
    match count {
        0..0x400 => format!("{count} B"),
        0x400..0x10_0000 => format!("{:.1} KiB", count as f64 / 1024.0),
        _ => format!("{:.1} MiB", count as f64 / (1024.0 * 1024.0)),
    }
}

pub fn millions(count: u64) -> String {
    format!("{:.2} M", count as f64 / 1e6)
}
