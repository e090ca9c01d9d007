//! Creates tokens from KaTeX's symbol table, and joins those that belong together.

use ratex_font::get_math_symbol;
use unicode_normalization::UnicodeNormalization;

use super::tree::{Class, Family, Node, Token, Variant};

/// Joins adjacent text, the digits of a number, the letters of an upright word, and `\not` with its relation.
pub fn push_merged(output: &mut Vec<Node>, node: Node) {
    let is_word = |token: &Token| {
        token.class == Class::Ordinary
            && !token.variant.is_italic
            && !matches!(
                token.variant.family,
                Family::Blackboard | Family::Calligraphic
            )
            && token.text.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    match (output.last_mut(), node) {
        (Some(last), Node::Token(mut relation)) if is_negation(last) => {
            relation.text = relation.text.chars().chain(['\u{338}']).nfc().collect();
            *last = Node::Token(relation);
        }
        (Some(Node::Text(last, last_variant)), Node::Text(text, variant))
            if *last_variant == variant && text != "\u{338}" =>
        {
            *last += &text;
        }
        (Some(Node::Token(last)), Node::Token(token))
            if last.variant == token.variant
                && (is_word(last) && is_word(&token) || last.is_number() && token.is_number()) =>
        {
            last.text += &token.text;
        }
        (_, node) => output.push(node),
    }
}

fn is_negation(node: &Node) -> bool {
    matches!(node, Node::Text(text, _) if text == "\u{338}")
}

pub fn create_token(name: &str, class: Class) -> Token {
    let symbol = get_math_symbol(name);
    let character = symbol.as_ref().and_then(|symbol| symbol.codepoint);
    Token {
        text: character.map_or_else(|| name.to_owned(), String::from),
        command: symbol
            .map(|symbol| symbol.name)
            .filter(|name| !name.starts_with(|first: char| first.is_ascii_alphanumeric())),
        class,
        variant: Variant::default(),
    }
}

pub fn create_function(name: String) -> Token {
    Token {
        text: name,
        command: None,
        class: Class::Function,
        variant: Variant::default(),
    }
}

/// `None` for `.`, the empty delimiter.
pub fn create_delimiter(name: &str) -> Option<Token> {
    let name = match name {
        "." => return None,
        "<" | "\\lt" => "\\langle",
        ">" | "\\gt" => "\\rangle",
        name => name,
    };
    Some(create_token(name, Class::Ordinary))
}

pub fn create_sized_delimiter(name: &str, size: u8, class: Class) -> Node {
    create_delimiter(name).map_or(Node::Space(0.0), |token| {
        Node::SizedDelimiter(size, Token { class, ..token })
    })
}

/// A group of one symbol is that symbol with the group's class.
pub fn create_group(class: Class, mut nodes: Vec<Node>) -> Node {
    if let [Node::Text(text, variant)] = &nodes[..]
        && class != Class::Ordinary
    {
        nodes = vec![Node::Token(Token {
            text: text.clone(),
            command: None,
            class,
            variant: *variant,
        })];
    }
    match &mut nodes[..] {
        [Node::Token(token)]
            if token.class != Class::LargeOperator && token.class != Class::Function =>
        {
            Node::Token(Token {
                class,
                ..token.clone()
            })
        }
        _ => Node::Group(class, nodes),
    }
}
