//! Code blocks, whose lines do not wrap.

use super::Column;
use crate::canvas::{Font, Frame, Ink, Pen};
use crate::document::content::Code;
use crate::figure::Scene;
use crate::lesson::listing::{Token, tokens};
use crate::outline::{Role, Snippet};

pub fn get_code_font(font: Font, token: Token) -> Font {
    let ink = if token == Token::Comment {
        Ink::Muted
    } else {
        Ink::Text
    };
    Font {
        is_bold: token == Token::Keyword,
        ..font.mono().ink(ink)
    }
}

pub fn tokenize_line<'a>(code: &Code, line: &'a str) -> Vec<(Token, &'a str)> {
    if code.is_highlighted {
        tokens(line)
    } else {
        vec![(Token::Plain, line)]
    }
}

impl Column {
    pub fn get_code_size(self) -> f32 {
        self.scale_font_size(0.85)
    }

    pub fn get_code_padding(self) -> f32 {
        self.font.size * 0.6
    }

    pub(super) fn typeset_code(self, code: &Code) -> Scene {
        let label_font = Font {
            size: self.get_code_size(),
            ..self.font
        }
        .bold();
        let labelled = code
            .snippets
            .iter()
            .filter(|snippet| snippet.role != Role::Plain);
        let gutter =
            label_font.widest(labelled.map(|snippet| format!("{}  ", snippet.role.label())));
        let font = get_code_font(label_font, Token::Plain);
        let mut contents = Scene::default();
        for Snippet { role, lines } in &code.snippets {
            let mut part = Scene::new(
                gutter + font.widest(lines),
                lines.len() as f32 * font.line_height(),
            );
            part.text(
                (0.0, font.line_height() / 2.0),
                role.label(),
                label_font.ink(role.ink()),
            );
            for (row, line) in lines.iter().enumerate() {
                let mut x = gutter;
                for (token, text) in tokenize_line(code, line) {
                    // SVG drops the spaces around a text.
                    let indent = font.width(&text[..text.len() - text.trim_start().len()]);
                    part.text(
                        (x + indent, (row as f32 + 0.5) * font.line_height()),
                        text.trim(),
                        get_code_font(font, token),
                    );
                    x += font.width(text);
                }
            }
            contents.description += &format!("{} {} ", role.label(), lines.join(" "));
            contents.stack(part, font.line_height() / 2.0);
        }
        let padding = self.get_code_padding();
        let mut scene = Scene::new(
            (contents.width + 2.0 * padding).max(self.width),
            contents.height + 2.0 * padding,
        );
        scene.rect(
            Frame::new(0.0, 0.0, scene.width, scene.height),
            padding / 2.0,
            Pen::fill(Ink::Wash),
        );
        scene.description = std::mem::take(&mut contents.description);
        scene.place(contents, (padding, padding), 1.0);
        scene
    }
}
