//! The structure of a formula, reduced to what MathML, OMML and TeX all express.

use super::accents::Accent;

pub const THIN_SPACE_EMS: f32 = 1.0 / 6.0;

#[derive(Clone)]
pub enum Node {
    Token(Token),
    /// The contents of `\text`.
    Text(String, Variant),
    /// A horizontal space, in ems.
    Space(f32),
    /// A group that is spaced as one atom of this class.
    Group(Class, Vec<Node>),
    Scripts {
        base: Box<Node>,
        subscript: Option<Vec<Node>>,
        superscript: Option<Vec<Node>>,
        /// Whether the scripts are below and above the base, as limits are.
        is_stacked: bool,
    },
    Fraction {
        numerator: Vec<Node>,
        denominator: Vec<Node>,
        has_bar: bool,
    },
    Root {
        radicand: Vec<Node>,
        index: Option<Vec<Node>>,
    },
    /// Delimiters that stretch to the height of the body.
    Delimited {
        left: Option<Token>,
        body: Vec<Node>,
        right: Option<Token>,
    },
    /// A delimiter of size 1 (`\big`) to 4 (`\Bigg`).
    SizedDelimiter(u8, Token),
    Accented(&'static Accent, Vec<Node>),
    Enclosed(Enclosure, Vec<Node>),
    /// The colour is `0xrrggbb`.
    Colored(u32, Vec<Node>),
    Styled(MathStyle, Vec<Node>),
    /// Invisible, with the height of its body and, if the flag is set, its width.
    Phantom(bool, Vec<Node>),
    Array(Array),
}

/// An identifier, a number, an operator or a delimiter.
#[derive(Clone)]
pub struct Token {
    pub text: String,
    /// The name in KaTeX's symbol table, such as `\le`.
    pub command: Option<&'static str>,
    pub class: Class,
    pub variant: Variant,
}

/// TeX's atom classes, which determine spacing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Ordinary,
    /// A named operator, such as `max`.
    Function,
    LargeOperator,
    Binary,
    Relation,
    Open,
    Close,
    Punctuation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Variant {
    pub family: Family,
    pub is_bold: bool,
    pub is_italic: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Family {
    #[default]
    Roman,
    SansSerif,
    Monospace,
    Blackboard,
    Calligraphic,
    Fraktur,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MathStyle {
    Display,
    Text,
    Script,
    ScriptScript,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Enclosure {
    Box,
    /// A background, as `0xrrggbb`.
    Fill(u32),
    RisingStroke,
    FallingStroke,
    Cross,
}

#[derive(Clone)]
pub struct Array {
    /// Each row has one cell for each column.
    pub rows: Vec<Vec<Vec<Node>>>,
    pub columns: Vec<Alignment>,
    /// For each column, and then for the right edge: whether a rule is to its left.
    pub column_rules: Vec<bool>,
    /// For each row, and then for the bottom edge: whether a rule is above it.
    pub row_rules: Vec<bool>,
    /// Whether the columns form right-left pairs with no gap inside, as in `aligned`.
    pub is_paired: bool,
    pub cell_style: MathStyle,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Alignment {
    Left,
    Center,
    Right,
}

impl Alignment {
    /// The value in CSS and in OMML.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Center => "center",
            Self::Right => "right",
        }
    }
}

impl Token {
    pub fn is_number(&self) -> bool {
        self.text
            .starts_with(|character: char| character.is_ascii_digit())
    }
}

impl Node {
    pub fn get_class(&self) -> Class {
        match self {
            Self::Token(token) | Self::SizedDelimiter(_, token) => token.class,
            Self::Group(class, _) => *class,
            Self::Scripts { base, .. } => base.get_class(),
            _ => Class::Ordinary,
        }
    }

    /// TeX puts a thin space between a named operator and an operand, as in `n \log n`. The other formats
    /// need it written out.
    pub fn needs_thin_space_before(&self, next: &Self) -> bool {
        matches!(
            (self.get_class(), next.get_class()),
            (Class::Function, Class::Ordinary | Class::Function)
                | (Class::Ordinary | Class::Close, Class::Function)
        )
    }
}
