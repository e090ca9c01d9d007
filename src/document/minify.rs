//! Text made fit to stand inside a page. The build script uses this too.

/// Our own CSS on one line, without its comments.
pub fn squeezed(css: &str) -> String {
    let lines = css
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("/*"));
    lines
        .flat_map(|line| {
            [
                line,
                if line.ends_with(['{', '}', ';', ',']) || line.is_empty() {
                    ""
                } else {
                    " "
                },
            ]
        })
        .collect()
}

/// The text with all else escaped, since a page that names no charset would misread it.
pub fn in_ascii(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut ascii = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_ascii() {
            ascii.push(letter)
        } else {
            ascii += &escape(letter)
        }
    }
    ascii
}
