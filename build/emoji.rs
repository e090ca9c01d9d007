//! The names of emoji, as one string. The `emojis` crate's own tables consist of pointers, which the loader
//! would relocate at the start of every command.

/// A line for each emoji: its characters, and then its names, each between colons.
pub fn create_table() -> String {
    let create_line = |emoji: &emojis::Emoji| {
        format!(
            "{emoji}:{}:\n",
            emoji.shortcodes().collect::<Vec<_>>().join(":")
        )
    };
    emojis::iter()
        .filter(|emoji| emoji.shortcode().is_some())
        .map(create_line)
        .collect()
}
