//! The files that `explain` writes.

use std::io::Write;

use super::{Look, page};
use crate::figure::{self, Figure, Spec};
use crate::lesson::{Extent, LessonRef};
use crate::trace::{ModelTraceFile, TraceFile};
use crate::{Error, Result};

type Writer<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + Send + 'a>;

/// A named file whose contents are made as it is written.
pub struct Output<'a> {
    /// Its name within a folder.
    pub name: String,
    writer: Writer<'a>,
}

impl<'a> Output<'a> {
    /// A file with the bytes that `make` returns.
    pub fn new<B: AsRef<[u8]>>(
        name: impl Into<String>,
        make: impl FnOnce() -> Result<B> + Send + 'a,
    ) -> Self {
        let name = name.into();
        let failed = Error::at(name.clone());
        Self {
            name,
            writer: Box::new(move |out| out.write_all(make()?.as_ref()).map_err(failed)),
        }
    }

    /// Makes the contents and writes them.
    pub fn write(self, out: &mut dyn Write) -> Result<()> {
        (self.writer)(out)
    }
}

/// The walkthrough, the tree and the graph as DOT and SVG, every heatmap, and the trace.
pub fn report<'a>(
    lesson: impl Into<LessonRef<'a>>,
    extent: Extent,
    look: &'a Look,
) -> Result<Vec<Output<'a>>> {
    let lesson = lesson.into();
    // Past the limit, this refuses before a file is touched.
    let trace = lesson.trace()?;
    let _ = lesson.get_top_down_trace()?;
    let theme = &look.themes.light;
    let svg = |name: String, spec: Spec| {
        Output::new(name, move || figure::scene(lesson, &spec)?.to_svg(theme))
    };
    let mut outputs = vec![Output::new("index.html", move || page(lesson, look))];
    for figure in [
        lesson.has_solution().then_some(Figure::Board),
        lesson.as_game().map(|_| Figure::Greedy),
    ]
    .into_iter()
    .flatten()
    {
        outputs.push(svg(format!("{}.svg", figure.name()), figure.into()));
    }
    for show in lesson.list_heatmaps() {
        outputs.push(svg(
            format!("heatmap-{}.svg", show.name()),
            Spec {
                show,
                ..Figure::Heatmap.into()
            },
        ));
    }
    for figure in [Figure::Tree, Figure::Graph] {
        let spec = Spec {
            extent,
            ..figure.into()
        };
        outputs.push(svg(format!("{}.svg", figure.name()), spec));
        outputs.push(Output::new(format!("{}.dot", figure.name()), move || {
            figure::dot(lesson, &spec, theme)
        }));
    }
    let writer: Writer = Box::new(move |out| {
        match lesson {
            LessonRef::Game(lesson) => TraceFile::new(lesson.problem(), trace).write(out),
            LessonRef::Model(lesson) => ModelTraceFile::new(lesson.get_problem(), trace).write(out),
        }
        .map_err(Error::at("trace.json"))
    });
    outputs.push(Output {
        name: "trace.json".into(),
        writer,
    });
    Ok(outputs)
}
