//! Numbers and lists as readers expect to see them, the same in every output.

/// A value with a true minus sign. It has no thousands separator, because commas separate piles.
pub fn number(value: i64) -> String {
    if value < 0 {
        format!("−{}", value.unsigned_abs())
    } else {
        value.to_string()
    }
}

/// A value that always shows its sign, unless it is zero.
pub fn signed(value: i64) -> String {
    if value > 0 {
        format!("+{value}")
    } else {
        number(value)
    }
}

/// A value that follows an operator: negative ones go in brackets.
pub fn operand(value: i64) -> String {
    if value < 0 {
        format!("({})", number(value))
    } else {
        number(value)
    }
}

/// `26 − 17 = 9`.
pub fn subtraction(left: i64, right: i64, result: i64) -> String {
    format!("{} − {} = {}", number(left), operand(right), number(result))
}

/// A count with thousands separators.
pub fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// `1 call`, `20,885 calls`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {}", grouped(count as u64), plural(noun, count == 1))
}

/// `1 stone`, `−3 stones`: a value of the game with its unit.
pub fn amount(value: i64, noun: &str) -> String {
    format!("{} {}", number(value), plural(noun, value.abs() == 1))
}

fn plural(noun: &str, is_one: bool) -> String {
    if is_one {
        noun.to_owned()
    } else {
        format!("{noun}s")
    }
}

/// `10–16`, or `−4 to −2` where a dash would read as a sign.
pub fn score([first, second]: [i64; 2]) -> String {
    let between = if first < 0 || second < 0 {
        " to "
    } else {
        "–"
    };
    format!("{}{between}{}", number(first), number(second))
}

/// Items with commas between them; past `most`, the middle gives way to an ellipsis.
pub fn abridged<T>(items: &[T], most: usize, show: impl Fn(&T) -> String) -> String {
    let join = |part: &[T]| part.iter().map(&show).collect::<Vec<_>>().join(", ");
    if items.len() <= most {
        return join(items);
    }
    format!(
        "{}, …, {}",
        join(&items[..most - 3]),
        join(&items[items.len() - 2..])
    )
}

/// A row of piles, abridged if it is long.
pub fn row(piles: &[i64]) -> String {
    abridged(piles, 12, |&pile| number(pile))
}

/// A row of piles, however long it is.
pub fn whole_row(piles: &[i64]) -> String {
    abridged(piles, usize::MAX, |&pile| number(pile))
}

/// Piles as they are typed, with `between` between them.
pub fn typed(piles: &[i64], between: &str) -> String {
    let piles: Vec<_> = piles.iter().map(i64::to_string).collect();
    piles.join(between)
}

/// Whether a character has no place in a line of text: XML forbids it, or a terminal obeys it.
pub(crate) fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// A user's text inside a message: quoted, short and free of control characters.
pub fn quoted(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars().take(40) {
        if letter.is_control() {
            shown.extend(letter.escape_default())
        } else {
            shown.push(letter)
        }
    }
    let cut = if text.chars().nth(40).is_some() {
        "…"
    } else {
        ""
    };
    format!("\"{shown}{cut}\"")
}

/// The exponent of `10²⁷`.
pub fn superscript(exponent: u32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    exponent
        .to_string()
        .bytes()
        .map(|digit| DIGITS[usize::from(digit - b'0')])
        .collect()
}

/// The text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// The value of the superscript digit that `symbol` starts with.
pub(crate) fn parse_superscript(symbol: &str) -> Option<usize> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹"
        .chars()
        .position(|digit| symbol.starts_with(digit))
}
