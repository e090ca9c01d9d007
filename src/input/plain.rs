//! A single-pass parser for machine-written lists. It accepts a subset of the general parser's input, with the same
//! result.

use crate::game::MAX_PILE;

const SEPARATORS: [&[u8]; 5] = [b", ", b",", b" ", b"\n", b"\r\n"];

/// Parses two or more decimal piles with one repeated separator, optionally in square brackets. Returns `None` for
/// any other text, and for a list whose first number could be a count of the rest.
pub fn parse_piles(text: &str) -> Option<Vec<i64>> {
    let text = text.trim_ascii_end().as_bytes();
    let mut rest = match text {
        [b'[', list @ .., b']'] => list,
        list => list,
    };
    let mut piles = vec![take_pile(&mut rest)?];
    let separator = SEPARATORS
        .into_iter()
        .find(|separator| rest.starts_with(separator))?;
    while !rest.is_empty() {
        for expected in separator {
            rest.split_off_first().filter(|&byte| byte == expected)?;
        }
        piles.push(take_pile(&mut rest)?);
    }
    (piles[0] != piles.len() as i64 - 1).then_some(piles)
}

/// Removes one pile from the start of `rest`. It reads no digit after a leading zero, which may begin a digit group.
fn take_pile(rest: &mut &[u8]) -> Option<i64> {
    let is_negative = rest.first() == Some(&b'-');
    *rest = &rest[usize::from(is_negative)..];
    let first_digit = rest
        .split_off_first()
        .filter(|byte| byte.is_ascii_digit())?;
    let mut magnitude = i64::from(first_digit - b'0');
    while let [digit @ b'0'..=b'9', tail @ ..] = *rest {
        if magnitude == 0 || magnitude > MAX_PILE {
            return None;
        }
        magnitude = 10 * magnitude + i64::from(digit - b'0');
        *rest = tail;
    }
    (magnitude <= MAX_PILE).then_some(if is_negative { -magnitude } else { magnitude })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::StoneGame3;
    use crate::input::{read_cases, read_general_cases};

    #[test]
    fn only_unambiguous_lists_are_accepted() {
        for text in [
            "7,-20,0",
            "[7, -20, 0]\n",
            "7 -20 0",
            "7\n-20\n0\n",
            "7\r\n-20\r\n0\r\n",
        ] {
            assert_eq!(parse_piles(text), Some(vec![7, -20, 0]), "{text:?}");
        }
        for text in [
            "",
            "7",
            "7,000",
            "7,5 3",
            "7,5,",
            "[7,5",
            "2\n5\n3",
            "7,1000000001",
            "7,-",
        ] {
            assert_eq!(parse_piles(text), None, "{text:?}");
        }
    }

    proptest! {
        #[test]
        fn results_equal_those_of_the_general_parser(
            numbers in prop::collection::vec("-?[0-4]|-?[0-9]{3}|100000000[01]", 1..5),
            separator in "[, \n]|, |\r\n",
            is_bracketed: bool,
            suffix in "[ \t\r\n\x0c]{0,2}",
            count_first: Option<bool>,
        ) {
            let list = numbers.join(&separator);
            let text = if is_bracketed { format!("[{list}]{suffix}") } else { list + &suffix };
            let [actual, expected] = [read_cases, read_general_cases]
                .map(|read| read(&text, count_first, &StoneGame3).map_err(|error| error.to_string()));
            prop_assert_eq!(actual, expected);
        }
    }
}
