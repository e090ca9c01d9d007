//! Renders the blocks of one document.

use rayon::prelude::*;

use super::markers::Region;
use crate::Result;
use crate::document::{Assets, Embed, Panel, image_styles};
use crate::request::Request;

#[derive(Default)]
pub struct BlockOutput {
    pub markdown: String,
    /// Each image's name and its SVG.
    pub figures: Vec<(String, String)>,
    /// The panel, if it is HTML that needs a script in the page.
    scripted_panel: Option<Panel>,
    /// Whether its images follow the light or dark theme of the page.
    follows_site_theme: bool,
}

/// Returns the output of each of `regions`. Its images are linked in `figure_directory`.
pub fn render_regions(regions: &[Region], figure_directory: &str) -> Result<Vec<BlockOutput>> {
    let render_region = |(index, region): (usize, &Region)| {
        region
            .block
            .with_embed(|request, embed| render_block(request, &embed, index + 1, figure_directory))
    };
    let outputs: Vec<_> = regions.par_iter().enumerate().map(render_region).collect();
    let mut outputs = outputs.into_iter().collect::<Result<Vec<_>>>()?;
    let scripted_panels: Vec<_> = outputs
        .iter()
        .filter_map(|output| output.scripted_panel)
        .collect();
    if let Some(last) = outputs
        .iter_mut()
        .rfind(|output| output.scripted_panel.is_some())
    {
        last.markdown += &format!(
            "\n\n{}",
            Assets::sealed_scripts(scripted_panels.into_iter())
        );
    }
    if let Some(first) = outputs.iter_mut().find(|output| output.follows_site_theme) {
        first.markdown += &format!("\n\n{}", image_styles());
    }
    Ok(outputs)
}

fn render_block(
    request: &Request,
    embed: &Embed,
    number: usize,
    figure_directory: &str,
) -> Result<BlockOutput> {
    match (request.live, &request.assets) {
        (true, Some(address)) => {
            let assets = Assets::Shared(address);
            let markdown =
                embed.sealed_fragment(assets)? + &assets.scripts([embed.panel].into_iter());
            Ok(BlockOutput {
                markdown,
                ..BlockOutput::default()
            })
        }
        (true, None) => {
            let markdown = embed.sealed_fragment(Assets::Inline)?;
            Ok(BlockOutput {
                markdown,
                scripted_panel: Some(embed.panel),
                ..BlockOutput::default()
            })
        }
        (false, _) => {
            let mut figures = Vec::new();
            let markdown = embed.markdown(|svg| {
                let suffix = if figures.is_empty() {
                    String::new()
                } else {
                    format!("-{}", figures.len() + 1)
                };
                let name = format!("{number}-{}{suffix}.svg", embed.panel.name());
                figures.push((name.clone(), svg + "\n"));
                format!("{figure_directory}/{name}")
            })?;
            Ok(BlockOutput {
                markdown,
                figures,
                scripted_panel: None,
                follows_site_theme: embed.theme.is_none(),
            })
        }
    }
}
