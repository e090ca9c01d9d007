use serde::Serialize;

/// How a game presents itself. Start from [`About::new`] and override what differs.
#[derive(Clone, Debug, Serialize)]
pub struct About {
    /// The name on the command line and in `trace.json`.
    pub id: &'static str,
    /// The name in headings.
    pub title: &'static str,
    /// What a value measures.
    pub scoring: Scoring,
    /// The one or two arguments of `dp`.
    pub axes: Vec<Axis>,
    /// Whether the first argument runs down the table, as in an interval table, or across it.
    pub first_axis_down: bool,
    /// Whether a pile may be negative.
    pub negative_piles: bool,
    /// Whether each move collects one pile from either end, so that the parity argument applies.
    pub has_parity_argument: bool,
    /// The longest row that may be solved.
    pub max_piles: usize,
    /// The options that vary the rules, by name.
    pub settings: Vec<(&'static str, usize)>,
    /// A tera template of passages, each under a `## key` line, that replace the general ones.
    #[serde(skip)]
    pub prose: &'static str,
}

impl About {
    /// A game on up to 2,000 piles of any sign, told in the general prose.
    pub fn new(id: &'static str, title: &'static str, scoring: Scoring, axes: &[Axis]) -> Self {
        Self {
            id,
            title,
            scoring,
            axes: axes.to_vec(),
            first_axis_down: false,
            negative_piles: true,
            has_parity_argument: false,
            max_piles: 2_000,
            settings: Vec::new(),
            prose: "",
        }
    }
}

/// What the value of a state measures.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    /// The stones that the mover collects from here on.
    Total,
    /// The mover's stones minus the opponent's, from here on.
    Lead,
    /// The mover's points minus the opponent's, where the players do not share a fixed total.
    Points,
}

impl Scoring {
    /// What the players collect, in the singular.
    pub fn unit(self) -> &'static str {
        if self == Self::Points {
            "point"
        } else {
            "stone"
        }
    }

    /// What it costs the mover to fall `shortfall` below the best value.
    pub fn loss(self, shortfall: i64) -> i64 {
        if self == Self::Total {
            shortfall
        } else {
            self.lead_loss(shortfall)
        }
    }

    /// What it costs a player to fall `shortfall` below the best lead.
    pub fn lead_loss(self, shortfall: i64) -> i64 {
        // A stone that changes hands moves the lead by two.
        if self == Self::Points {
            shortfall
        } else {
            shortfall / 2
        }
    }
}

/// One argument of `dp`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Axis {
    /// Its letter, such as `i`.
    pub name: &'static str,
    /// What it stands for, such as `first pile left`.
    pub meaning: &'static str,
}

/// What a move is called.
#[derive(Clone, Debug, Serialize)]
pub struct MoveName {
    /// The short form in a given line, JSON and figures: `2`, `L`.
    pub label: String,
    /// What follows "takes" in a sentence: `2 piles`, `the left pile`.
    pub object: String,
}

impl MoveName {
    /// Taking `count` piles.
    pub fn piles(count: usize) -> Self {
        Self {
            label: count.to_string(),
            object: crate::words::counted(count, "pile"),
        }
    }

    /// Taking the left pile (choice 0) or the right one.
    pub fn end(choice: usize) -> Self {
        let (label, side) = if choice == 0 {
            ("L", "left")
        } else {
            ("R", "right")
        };
        Self {
            label: label.to_owned(),
            object: format!("the {side} pile"),
        }
    }
}

/// One language's programs for a game.
///
/// A trailing comment ties a line to a kind of step: `@visit`, `@base`, `@hit`, `@try`, `@weigh`,
/// `@best`, `@store` or `@return`. A program that writes its moves out has `@move0`, `@move1`, ….
#[derive(Clone, Debug)]
pub struct Listing {
    /// The language's name.
    pub language: &'static str,
    /// The top-down program. Without its `@memo`, `@hit` and `@store` lines it is plain recursion.
    pub memo: String,
    /// The bottom-up program.
    pub table: String,
}
