//! `blockrig render`.

use std::path::PathBuf;

use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::Vec3;
use blockrig::{Diagnostic, Severity};
use blockrig_preview::{Renderer, Style, View};
use clap::Args;

use crate::failure::Failure;
use crate::options::subject::{Extent, SubjectArgs};
use crate::output::file::{progress_bar, write_output};
use crate::output::report::Reporter;

/// The side of each picture on a contact sheet.
const CELL_SIZE: u32 = 192;

#[derive(Debug, Args)]
pub struct Render {
    /// A .png, of the last frame or the one time, or a .gif of them all
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Draw each of the pack's own entities, side by side and labelled, as one .png
    #[arg(long = "all", conflicts_with = "entity")]
    is_sheet: bool,
    /// The width and height, in pixels [default: 512, or 192 for each entity with --all]
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// Where the camera is, in scene space [default: where it frames the whole motion]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// The point in the middle of the picture [default: the middle of the motion]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    look_at: Option<Vec3>,
    /// No lighting or smoothing, and a clear background
    #[arg(long)]
    flat: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Render {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let extent = self.extent()?;
        let view = self.view()?;
        if self.is_sheet {
            let sheet = self.subject.contact_sheet(&view, &self.output, reporter)?;
            return Ok(write_output(&self.output, reporter, |out| sheet.write_png(out))?);
        }
        let recording = self.subject.record(extent, &self.output, reporter)?;
        let mut renderer = Renderer::new(&recording, &view)?;
        if renderer.is_blank() {
            let blank = Diagnostic::new(BAD_ARGUMENT, "the picture is blank: no cube shows")
                .with_hint("an entity may show only at other --frames, or with some --set");
            reporter.report([&blank.with_severity(Severity::Warning)]);
        }
        Ok(write_output(&self.output, reporter, |out| match extent {
            Extent::Moment => renderer.picture(0).map_or(Ok(()), |picture| picture.write_png(out)),
            Extent::Motion => {
                let bar = progress_bar("Drawing", recording.frame_count());
                renderer.write_gif(out, |done| bar.set_position(done as u64))
            }
        })?)
    }

    fn extent(&self) -> Result<Extent, Diagnostic> {
        match self.output.extension() {
            Some(kind) if kind.eq_ignore_ascii_case("png") => Ok(Extent::Moment),
            _ if self.is_sheet => {
                Err(Diagnostic::new(BAD_ARGUMENT, "with --all, the output's name must end in .png"))
            }
            Some(kind) if kind.eq_ignore_ascii_case("gif") => Ok(Extent::Motion),
            _ => Err(Diagnostic::new(BAD_ARGUMENT, "the output's name must end in .png or .gif")),
        }
    }

    fn view(&self) -> Result<View, Diagnostic> {
        let mut view = View::default().with_style(if self.flat { Style::Flat } else { Style::Lit });
        if let Some(size) = self.size.or(self.is_sheet.then_some(CELL_SIZE)) {
            view = view.with_size(size);
        }
        match self.eye {
            Some(eye) => view = view.with_eye(eye),
            None if self.subject.is_first_person() => view = view.in_first_person(),
            None => {}
        }
        if let Some(point) = self.look_at {
            view = view.looking_at(point);
        }
        view.check().map(|()| view)
    }
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let parts: Option<Vec<f32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    match parts.as_deref() {
        Some(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        _ => Err("expected three numbers, such as -30,38,-42"),
    }
}
