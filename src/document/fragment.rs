//! A panel as HTML for another page. It lives in a shadow root, so it neither takes nor leaks
//! styles or ids, and it is one line of ASCII, which reads the same in any page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tera::context;

use super::live::packed;
use super::look::{Course, Themes};
use super::script::{HOST, LIVE, PACKED_LIVE};
use super::{Embed, Output, Panel, shell};
use crate::Result;
use crate::canvas::svg::{Escaped, Use};

const OWN_RULES: &str = include_str!("../../templates/css/embed.css");

/// Where a fragment gets its script and styles.
#[derive(Clone, Copy, Debug)]
pub enum Assets<'a> {
    /// They are in the page.
    Inline,
    /// From the files of [`Assets::files`], in the folder at this address.
    Shared(&'a str),
}

impl Assets<'_> {
    /// The script and the style sheet that any number of embeds can share.
    pub fn files() -> Vec<Output<'static>> {
        let signed = |text: String| Ok(format!("/* {} */\n{text}\n", crate::SIGNATURE));
        vec![
            Output::new("stonetrace.js", move || signed(format!("{HOST}\n{LIVE}"))),
            Output::new("stonetrace.css", move || {
                signed(shell::styles(Themes::default(), true) + &shell::squeezed(OWN_RULES))
            }),
        ]
    }

    /// What one page needs once, after its fragments, if they show these panels.
    pub fn scripts(self, panels: impl Iterator<Item = Panel>) -> String {
        match self {
            Self::Shared(folder) => {
                format!(r#"<script src="{}" defer></script>"#, address(folder, "js"))
            }
            Self::Inline => format!("<script>{}</script>", script(panels)),
        }
    }

    /// The inline script with nothing between its tags, where Markdown or a search index would take it for prose.
    pub(crate) fn sealed_scripts(panels: impl Iterator<Item = Panel>) -> String {
        format!(
            r#"<script src="{}"></script>"#,
            data_address("text/javascript", &script(panels))
        )
    }
}

fn script(mut panels: impl Iterator<Item = Panel>) -> String {
    [
        HOST,
        if panels.any(Panel::is_live) {
            PACKED_LIVE
        } else {
            ""
        },
    ]
    .concat()
}

/// What a page needs once so that its linked images follow its light or dark. GitHub drops the tag.
pub(crate) fn image_styles() -> String {
    let rules = shell::squeezed(include_str!("../../templates/css/images.css"));
    format!(
        r#"<link data-stonetrace="light or dark figures" rel="stylesheet" href="{}" />"#,
        data_address("text/css", &rules)
    )
}

pub(crate) fn data_address(kind: &str, contents: &str) -> String {
    format!("data:{kind};base64,{}", STANDARD.encode(contents))
}

fn in_ascii(html: &str) -> String {
    shell::in_ascii(html, |letter| format!("&#{};", u32::from(letter)))
}

fn address(folder: &str, ending: &str) -> String {
    let slash = if folder.is_empty() || folder.ends_with('/') {
        ""
    } else {
        "/"
    };
    in_ascii(&format!("{}{slash}stonetrace.{ending}", Escaped(folder)))
}

impl Embed {
    /// The fragment, without the scripts that [`Assets::scripts`] gives.
    pub fn fragment(&self, assets: Assets) -> Result<String> {
        let inside = in_ascii(&self.shadow_root(assets)?);
        Ok(format!(
            r#"<div class="stonetrace"><stonetrace-embed><template shadowrootmode="open">{inside}</template></stonetrace-embed></div>"#
        ))
    }

    /// The fragment for a Markdown host, which would rewrite its text and put it in a search index. So it is
    /// packed into an attribute, with an image that stands in until the script has opened it.
    pub(crate) fn sealed_fragment(&self, assets: Assets) -> Result<String> {
        let inside = self.shadow_root(assets)?;
        let panel = packed(|out| out.write_all(inside.as_bytes()))?;
        let still = self.stand_in()?.padded(14.0);
        let words = super::markdown::escaped(&still.description).replace('"', "&#34;");
        let image = data_address(
            "image/svg+xml",
            &still.to_image_svg(self.theme.as_ref(), Use::Shown)?,
        );
        Ok(format!(
            r#"<div class="stonetrace"><stonetrace-embed data-panel="{panel}"><img alt="{words}" src="{image}" /></stonetrace-embed></div>"#
        ))
    }

    fn shadow_root(&self, assets: Assets) -> Result<String> {
        let styles = match assets {
            Assets::Shared(folder) => format!(
                r#"<link rel="stylesheet" href="{}">"#,
                address(folder, "css")
            ),
            Assets::Inline => {
                let shared = shell::styles(Themes::default(), self.panel == Panel::Lesson);
                format!("<style>{shared}{}</style>", shell::squeezed(OWN_RULES))
            }
        };
        let class = format!(
            r#"class="lesson theme-{}""#,
            self.theme.map_or("host", |theme| theme.name())
        );
        let panel = match self.body()? {
            (body, Some(data)) => {
                format!(r#"<stonetrace-live {class} data-lesson="{data}">{body}</stonetrace-live>"#)
            }
            (body, None) => format!("<div {class}>{body}</div>"),
        };
        Ok(styles + &panel.replace('\n', " "))
    }

    /// The fragment with its scripts, to stand by itself in any page.
    pub fn html(&self, assets: Assets) -> Result<String> {
        Ok(self.fragment(assets)? + &assets.scripts([self.panel].into_iter()))
    }

    /// A whole page, for an `<iframe>`.
    pub fn frame_page(&self, assets: Assets) -> Result<String> {
        let body = self.html(assets)?;
        let context = context! { title => &self.lesson.to_ref().title(), body => &body, course => &Course::default() };
        shell::PAGES.render("frame.html", &context)
    }
}
