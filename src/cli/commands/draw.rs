use std::collections::BTreeSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use stonetrace::document::Output;
use stonetrace::figure::{self, Figure, Film, Finish, Format, Spec};
use stonetrace::host::{self, Folder, Retention};
use stonetrace::lesson::LessonRef;
use stonetrace::{Error, Result};

use crate::cli::choices::one_of;
use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Without an input, it draws the problem's example.\n\nExamples:\n  stonetrace draw tree 2,7,9,4,4,3,6,1 -o tree.tex\n  \
    stonetrace draw heatmap 2,7,9,4,4,3,6,1,8,5 --show regret --theme print -o regret.pdf\n  \
    stonetrace draw step --steps all -o run.gif"
)]
pub struct Draw {
    /// What to draw
    #[arg(value_parser = one_of(Figure::ALL, Figure::name), ignore_case = true)]
    figure: String,
    /// The file to write: .svg, .png, .pdf, .tex, or .dot for tree and graph. With --steps: a folder or a .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Pixels for each unit [default: 2 for PNG, 1 for GIF]
    #[arg(long)]
    scale: Option<f32>,
    /// The format of the frames in a folder [default: svg]
    #[arg(long, requires = "steps", value_parser = one_of(Format::ALL, Format::extension), ignore_case = true)]
    format: Option<String>,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    theme: flags::Theme,
    #[command(flatten)]
    lesson: flags::Lesson,
    #[command(flatten)]
    view: flags::View,
}

impl Draw {
    pub fn run(self) -> Result<()> {
        let request = flags::request(&[&self.lesson, &self.view, &self.theme])?;
        let spec = request.spec(self.figure.parse()?)?;
        let ending = Format::ending(&self.output);
        let finish = Finish {
            theme: request.theme()?,
            scale: self
                .scale
                .unwrap_or(if ending == "gif" { 1.0 } else { 2.0 }),
        };
        if request.step.is_some() && (request.steps.is_some() || ending == "gif") {
            return Err(Error::Usage(
                "--step is for one picture; frames and GIFs take --steps".into(),
            ));
        }
        let lesson = request.create_any_lesson(spec.figure)?;
        let bytes = match (request.steps.as_deref(), ending.as_str()) {
            (steps, "gif") => {
                let film = Film::new(&lesson, spec)?;
                let steps = film.steps(steps.unwrap_or("all"))?;
                let bar = terminal::progress(steps.clone().count() as u64, "frames");
                film.gif(steps, &finish, || bar.inc(1))?
            }
            (Some(_), "svg" | "png" | "pdf" | "tex" | "dot") => {
                return Err(Error::Usage(
                    "--steps writes a folder of frames or a .gif; for one file, use --step N"
                        .into(),
                ));
            }
            (Some(steps), _) => return self.frames(lesson.to_ref(), spec, steps, &finish),
            (None, "dot" | "gv") => figure::dot(&lesson, &spec, &finish.theme)?.into_bytes(),
            (None, ending) => {
                let unknown = |_| {
                    Error::invalid_value(
                        "output",
                        self.output.display(),
                        "a name that ends in .svg, .png, .pdf, .tex, .dot or .gif",
                    )
                };
                let format = ending.parse().map_err(unknown)?;
                figure::scene_for(&lesson, &spec, format)?.encode(format, &finish)?
            }
        };
        host::write_file(&self.output, &bytes, self.force.force)
    }

    fn frames(&self, lesson: LessonRef, spec: Spec, steps: &str, finish: &Finish) -> Result<()> {
        let format = self.format.as_deref().map_or(Ok(Format::Svg), str::parse)?;
        let film = &Film::new(lesson, spec)?.for_format(format);
        let steps: RangeInclusive<usize> = film.steps(steps)?;
        let digits = lesson.trace()?.events.len().to_string().len().max(3);
        let stem = match spec.figure {
            Figure::Heatmap => format!("heatmap-{}", spec.show.name()),
            figure => figure.name().to_owned(),
        };
        let encode_frame = move |step| film.frame(step)?.encode(format, finish);
        let parse_step = |name: &str| {
            let number = name
                .strip_prefix(&stem)?
                .strip_prefix('-')?
                .strip_suffix(format.extension())?;
            number.strip_suffix('.')?.parse::<usize>().ok()
        };
        let entries = fs::read_dir(&self.output).into_iter().flatten().flatten();
        let (old_frames, other_files): (BTreeSet<_>, BTreeSet<_>) = entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .partition(|name| parse_step(name).is_some());
        let format_name = |step: usize| format!("{stem}-{step:0digits$}.{}", format.extension());
        // A run that rewrites no frame would leave another run's frames in its series, so one is drawn again to compare.
        let is_foreign = |name: &&String| {
            let expected = parse_step(name).and_then(|step| encode_frame(step).ok());
            expected != fs::read(self.output.join(name)).ok()
        };
        let is_disjoint = steps
            .clone()
            .all(|step| !old_frames.contains(&format_name(step)));
        let retention = match old_frames
            .last()
            .filter(|name| is_disjoint && is_foreign(name))
        {
            Some(name) if !self.force.force => {
                return Err(Error::Usage(format!(
                    "{} is a frame of another run; nothing was changed. Write elsewhere, or pass --force to replace those frames",
                    self.output.join(name).display()
                )));
            }
            Some(_) => Retention::KeepOnly(&other_files),
            None => Retention::ReplaceSeries,
        };
        let frames: Vec<_> = steps
            .map(|step| Output::new(format_name(step), move || encode_frame(step)))
            .collect();
        let bar = terminal::progress(frames.len() as u64, "frames");
        Folder {
            path: &self.output,
            job: &stem,
            force: self.force.force,
        }
        .write_with(retention, || Ok(frames), || bar.inc(1))
    }
}
