//! Draws times as an SVG bar chart, in which each group is scaled to its own baseline.

const WIDTH: usize = 720;
/// Where the bars start, and how long the longest is.
const LEFT: usize = 230;
const LONGEST: f64 = 350.0;
const TOP: usize = 56;
const ROW: usize = 22;
const GAP: usize = 16;

pub struct Group {
    pub title: &'static str,
    /// Each bar's name, and its time in seconds.
    pub bars: Vec<(&'static str, f64)>,
}

impl Group {
    fn ratio(&self, seconds: f64, baseline: &str) -> f64 {
        let base = self.bars.iter().find(|bar| bar.0 == baseline);
        seconds / base.expect("each group has the baseline").1
    }
}

/// Three significant figures, or every whole millisecond.
fn milliseconds(seconds: f64) -> String {
    let value = seconds * 1e3;
    let places = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.places$} ms")
}

pub fn draw(groups: &[Group], baseline: &str) -> String {
    let ratios = groups
        .iter()
        .flat_map(|group| group.bars.iter().map(|bar| group.ratio(bar.1, baseline)));
    let unit = LONGEST / ratios.fold(1.0, f64::max);
    let (mut body, mut y) = (String::new(), TOP);
    for group in groups {
        body += &format!(
            "<text x='16' y='{}' font-weight='bold'>{}</text>\n",
            y + 14,
            group.title
        );
        for (index, &(name, seconds)) in group.bars.iter().enumerate() {
            let ratio = group.ratio(seconds, baseline);
            let (colour, note) = if name == baseline {
                ("#9aa0a6", String::new())
            } else {
                (["#9ccc9e", "#2e7d32"][index % 2], format!(", {ratio:.2} ×"))
            };
            let (length, line) = ((ratio * unit).round() as usize, y + 14);
            body += &format!(
                "<text x='{}' y='{line}' text-anchor='end'>{name}</text>\n\
                 <rect x='{LEFT}' y='{y}' width='{length}' height='{}' fill='{colour}'/>\n\
                 <text x='{}' y='{line}'>{}{note}</text>\n",
                LEFT - 8,
                ROW - 4,
                LEFT + length + 8,
                milliseconds(seconds),
            );
            y += ROW;
        }
        y += GAP;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{y}' viewBox='0 0 {WIDTH} {y}' \
         font-family='sans-serif' font-size='13' fill='#202124'>\n\
         <rect width='{WIDTH}' height='{y}' fill='white'/>\n\
         <text x='16' y='30' font-size='16'>Wall time on the same program, scaled to {baseline}'s; shorter is faster</text>\n\
         {body}</svg>\n"
    )
}
