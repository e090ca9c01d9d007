/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The player who makes the first move.
    First,
    /// The other one.
    Second,
}

impl Side {
    /// Both, in the order in which they move.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// Who is to move once this many moves have been made.
    pub fn after(moves: usize) -> Self {
        Self::BOTH[moves % 2]
    }

    /// The opponent.
    pub fn other(self) -> Self {
        Self::after(self.index() + 1)
    }

    /// Its place in a pair, such as the two totals.
    pub fn index(self) -> usize {
        self as usize
    }

    /// What a lead for this side is as a lead for the first player.
    pub fn lead(self, lead: i64) -> i64 {
        if self == Self::First { lead } else { -lead }
    }
}
