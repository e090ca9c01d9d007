//! Row selection for the chapters' tables.

const MAX_LISTED_ROWS: usize = 8;

/// Returns the indices to show of `count` rows. Past `MAX_LISTED_ROWS`, one `None` replaces those before the last two.
pub fn select_rows(count: usize) -> impl Iterator<Item = Option<usize>> {
    let gap = if count <= MAX_LISTED_ROWS {
        count..count
    } else {
        MAX_LISTED_ROWS - 3..count - 2
    };
    (0..gap.start)
        .map(Some)
        .chain((!gap.is_empty()).then_some(None))
        .chain((gap.end..count).map(Some))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_omitted_only_past_the_limit() {
        assert!(select_rows(MAX_LISTED_ROWS).eq((0..MAX_LISTED_ROWS).map(Some)));
        assert!(select_rows(9).eq([
            Some(0),
            Some(1),
            Some(2),
            Some(3),
            Some(4),
            None,
            Some(7),
            Some(8)
        ]));
    }
}
