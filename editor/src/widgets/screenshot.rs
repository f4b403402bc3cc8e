//! Saving a part of the window as a picture.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui::{ColorImage, Rect, Ui};
use faunarium::render::Frame;

/// Frames in which the menu that asked for it fades.
const DELAY: u8 = 12;

#[derive(Default)]
pub struct Screenshot {
    countdown: Option<u8>,
    coming: Option<Receiver<ColorImage>>,
}

impl Screenshot {
    pub fn request(&mut self) {
        self.countdown = Some(DELAY);
    }

    /// Whether what is to be in the picture should be on show.
    pub fn is_pending(&self) -> bool {
        self.countdown.is_some() || self.coming.is_some()
    }

    /// Gives the PNG once it has been taken.
    pub fn poll(&mut self, ui: &Ui, area: Rect) -> Option<Vec<u8>> {
        if let Some(left) = self.countdown.take() {
            self.countdown = left.checked_sub(1);
            ui.ctx().request_repaint();
            if left == 0 {
                let (sender, coming) = mpsc::channel();
                let density = ui.pixels_per_point();
                self.coming = Some(coming);
                ui.ctx().request_screenshot(move |whole| {
                    let _ = sender.send(whole.region(&area, Some(density)));
                });
            }
        }
        let coming = self.coming.as_ref()?;
        // The GPU hands the picture over only while later frames are drawn.
        ui.ctx().request_repaint();
        let received = coming.try_recv();
        self.coming.take_if(|_| !matches!(received, Err(TryRecvError::Empty)));
        let image = received.ok()?;
        Frame::of(image.size.map(|side| side as u32), bytemuck::cast_slice(&image.pixels).to_vec())?
            .png()
            .ok()
    }
}
