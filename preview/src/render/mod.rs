//! Pictures of a recording, drawn on the CPU.

mod backdrop;
mod bounds;
mod camera;
mod canvas;
mod culling;
mod gif;
mod picture;
mod scene;
mod sheet;
mod surface;
mod view;

use std::io::{self, Write};

use blockrig::Diagnostic;
use blockrig::codes::BAD_ARGUMENT;

use self::camera::Camera;
use self::canvas::Canvas;
use self::gif::GifEncoder;
pub use self::picture::Picture;
use self::scene::Scene;
pub use self::sheet::ContactSheet;
pub use self::view::{Style, View};
use crate::Recording;

/// The most pixels to draw, over all frames.
const MAX_PIXELS: u64 = 1 << 32;

/// Draws the frames of a [`Recording`], all through one camera.
#[derive(Debug)]
pub struct Renderer<'a> {
    recording: &'a Recording,
    scene: Scene<'a>,
    camera: Camera,
    canvas: Canvas,
}

impl<'a> Renderer<'a> {
    /// Sets up the camera, which frames the whole motion unless the view places it.
    ///
    /// # Errors
    /// If the view is [invalid](View::check), or there are no frames, or too many for its size.
    pub fn new(recording: &'a Recording, view: &View) -> Result<Self, Diagnostic> {
        view.check()?;
        let frames = recording.frames().len();
        let side = view.size;
        if frames == 0 {
            return Err(Diagnostic::new(BAD_ARGUMENT, "there are no frames to draw"));
        }
        if frames as u64 * u64::from(side).pow(2) > MAX_PIXELS {
            let message = format!("{frames} frames of {side} pixels a side are too many to draw");
            return Err(Diagnostic::new(BAD_ARGUMENT, message));
        }
        let scene = Scene::new(recording, view.style);
        let camera = Camera::new(view, scene.visible_points());
        let mut canvas = Canvas::new(side, view.style);
        canvas.paint_backdrop(scene.shadow().as_slice(), &camera);
        Ok(Self { recording, scene, camera, canvas })
    }

    /// Whether no frame shows anything.
    pub fn is_blank(&self) -> bool {
        self.scene.visible_points().next().is_none()
    }

    /// Draws a frame, by its index in the recording; `None` if there is no such frame.
    pub fn picture(&mut self, frame: usize) -> Option<Picture> {
        let surfaces = (frame < self.recording.frame_count())
            .then(|| self.scene.surfaces(frame, &self.camera))?;
        Some(self.canvas.paint(&surfaces, &self.camera))
    }

    /// Writes all the frames as a GIF that loops, and tells `progress` how many are done. Frames
    /// beyond 50 a second are skipped, since viewers would slow them down.
    pub fn write_gif(
        &mut self,
        out: impl Write,
        mut progress: impl FnMut(usize),
    ) -> io::Result<()> {
        let mut encoder = GifEncoder::new(out, self.canvas.side())?;
        let times: Vec<_> = self.recording.frames().iter().map(|frame| frame.time).collect();
        for (frame, delay) in gif::schedule(&times) {
            if let Some(picture) = self.picture(frame) {
                encoder.add(&picture, delay)?;
            }
            progress(frame + 1);
        }
        encoder.finish()
    }
}
