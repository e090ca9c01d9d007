use super::Event;

/// What a step is, as finely as a caption tells steps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Visit,
    Base,
    Hit,
    Try,
    First,
    Better,
    Tie,
    Worse,
    Store,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Visit,
        Self::Base,
        Self::Hit,
        Self::Try,
        Self::First,
        Self::Better,
        Self::Tie,
        Self::Worse,
        Self::Store,
    ];

    /// The key of its caption.
    pub fn name(self) -> &'static str {
        match self {
            Self::Visit => "visit",
            Self::Base => "base",
            Self::Hit => "hit",
            Self::Try => "try",
            Self::First => "first",
            Self::Better => "better",
            Self::Tie => "tie",
            Self::Worse => "worse",
            Self::Store => "store",
        }
    }

    /// Its position in [`Kind::ALL`], as a digit.
    pub fn letter(self) -> char {
        char::from(b'0' + self as u8)
    }
}

impl<S> Event<S> {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Visit { .. } => Kind::Visit,
            Self::BaseCase { .. } => Kind::Base,
            Self::MemoHit { .. } => Kind::Hit,
            Self::Transition { .. } => Kind::Try,
            Self::NewBest { previous: None, .. } => Kind::First,
            Self::NewBest { .. } => Kind::Better,
            Self::NoBetter { value, best, .. } if value == best => Kind::Tie,
            Self::NoBetter { .. } => Kind::Worse,
            Self::Store { .. } | Self::Return { .. } => Kind::Store,
        }
    }
}
