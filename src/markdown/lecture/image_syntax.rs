//! Marp's keywords in an image's alternative text, such as `bg right:40% w:300`.

use crate::document::content::Length;
use crate::document::slides::slide::{BackgroundSize, Split};

const FILTERS: [&str; 9] = [
    "blur",
    "brightness",
    "contrast",
    "drop-shadow",
    "grayscale",
    "hue-rotate",
    "invert",
    "saturate",
    "sepia",
];

#[derive(Debug, Default, PartialEq)]
pub struct ImageOptions {
    /// The words that are not keywords.
    pub description: String,
    pub width: Option<Length>,
    pub height: Option<Length>,
    pub opacity: Option<f32>,
    pub is_background: bool,
    pub size: Option<BackgroundSize>,
    pub split: Option<Split>,
    pub is_vertical: bool,
    /// CSS filters, which are not applied.
    pub filters: Vec<&'static str>,
}

impl ImageOptions {
    pub fn parse(alternative_text: &str) -> Self {
        let is_background = alternative_text.split_whitespace().any(|word| word == "bg");
        let mut options = Self {
            is_background,
            ..Self::default()
        };
        let words: Vec<_> = alternative_text
            .split_whitespace()
            .filter(|word| options.apply_keyword(word).is_none())
            .collect();
        // Many themes centre an image that has this one word.
        if words != ["center"] {
            options.description = words.join(" ");
        }
        match options.size {
            Some(BackgroundSize::Cover | BackgroundSize::Contain) => {}
            _ if options.width.is_some() || options.height.is_some() => {
                options.size = Some(BackgroundSize::Explicit)
            }
            _ => {}
        }
        options
    }

    /// `None` if `word` is not a keyword.
    fn apply_keyword(&mut self, word: &str) -> Option<()> {
        let (name, argument) = word
            .split_once(':')
            .map_or((word, None), |(name, argument)| (name, Some(argument)));
        let parse_fraction = |text: &str| match Length::parse(text)? {
            Length::Fraction(fraction) => Some(fraction),
            Length::Pixels(_) => None,
        };
        match (name, argument) {
            ("w" | "width" | "h" | "height", Some("auto")) => {}
            ("w" | "width", Some(length)) => self.width = Some(Length::parse(length)?),
            ("h" | "height", Some(length)) => self.height = Some(Length::parse(length)?),
            ("opacity", _) => {
                let opacity = argument.map_or(Some(0.5), |value| {
                    parse_fraction(value).or(value.parse().ok())
                })?;
                self.opacity = Some(opacity.clamp(0.0, 1.0)).filter(|opacity| opacity.is_finite());
            }
            _ if FILTERS.contains(&name) => self
                .filters
                .extend(FILTERS.iter().find(|filter| **filter == name)),
            _ if !self.is_background => return None,
            ("bg" | "horizontal", None) => {}
            ("vertical", None) => self.is_vertical = true,
            ("cover", None) => self.size = Some(BackgroundSize::Cover),
            ("contain" | "fit", None) => self.size = Some(BackgroundSize::Contain),
            ("auto", None) => self.size = Some(BackgroundSize::Explicit),
            ("left" | "right", _) => {
                let fraction = argument.map_or(Some(0.5), parse_fraction)?.min(1.0);
                self.split = Some(Split {
                    is_left: name == "left",
                    fraction,
                });
            }
            _ => self.width = self.width.or(Some(Length::Fraction(parse_fraction(word)?))),
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_are_taken_out_of_the_description() {
        let inline = ImageOptions::parse("A left turn w:300 h:1in");
        assert_eq!(
            (inline.width, inline.height),
            (Some(Length::Pixels(300.0)), Some(Length::Pixels(96.0)))
        );
        assert_eq!(
            (inline.description.as_str(), inline.split),
            ("A left turn", None)
        );
        let background = ImageOptions::parse("Logo 50% bg left:25%");
        assert_eq!(
            background.split,
            Some(Split {
                is_left: true,
                fraction: 0.25
            })
        );
        assert_eq!(
            (background.size, background.width),
            (Some(BackgroundSize::Explicit), Some(Length::Fraction(0.5)))
        );
        assert_eq!(background.description, "Logo");
    }

    #[test]
    fn contain_overrides_a_length() {
        assert_eq!(
            ImageOptions::parse("bg h:400 contain").size,
            Some(BackgroundSize::Contain)
        );
    }
}
