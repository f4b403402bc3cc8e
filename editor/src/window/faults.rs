//! Going on after the graphics device refuses a frame, and stopping in good order when it is lost.

use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use eframe::egui::{Ui, Vec2, ViewportCommand};
use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup};
use eframe::wgpu;

use crate::app::Editor;

/// Quitting waits no longer than this for the last frame.
const LONGEST_FRAME: Duration = Duration::from_secs(5);

/// What unwinds from a frame that finds the device gone.
struct DeviceLost;

/// The editor, on a device that can fail.
pub struct Window {
    pub editor: Editor,
    pub device: Option<wgpu::Device>,
    pub lost: Arc<OnceLock<String>>,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        if self.lost.get().is_some() {
            // Asking to close would paint once more, and ask about unsaved work where nobody can see.
            panic::resume_unwind(Box::new(DeviceLost));
        }
        let largest = Vec2::splat(ui.input(|input| input.max_texture_side) as f32 / ui.pixels_per_point());
        let size = ui.viewport_rect().size();
        if size.max_elem() > largest.x + 0.5 {
            ui.send_viewport_cmd(ViewportCommand::InnerSize(size.min(largest.floor())));
        }
        self.editor.ui(ui, frame);
    }

    /// A software driver compiles shaders on a thread of its own, which crashes if the process ends under it.
    fn on_exit(&mut self) {
        if let Some(device) = &self.device {
            let _ =
                device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(LONGEST_FRAME) });
        }
    }
}

/// By default wgpu panics at any error, though most cost one frame: a resize can race with the surface.
pub fn outlive_errors(device: &wgpu::Device, lost: &Arc<OnceLock<String>>) {
    let lost = Arc::clone(lost);
    device.set_device_lost_callback(move |_, words| drop(lost.set(words)));
    let is_first = AtomicBool::new(true);
    device.on_uncaptured_error(Arc::new(move |error| {
        if is_first.swap(false, Ordering::Relaxed) {
            eprintln!("warning: a frame could not be drawn: {error}");
        }
    }));
}

/// eframe asks for textures of 8,192 pixels, and so allows no larger window, whatever the adapter can do.
pub fn with_largest_textures(mut configuration: WgpuConfiguration) -> WgpuConfiguration {
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        let usual = setup.device_descriptor.clone();
        setup.device_descriptor = Arc::new(move |adapter| {
            let mut descriptor = usual(adapter);
            descriptor.required_limits.max_texture_dimension_2d = adapter.limits().max_texture_dimension_2d;
            descriptor
        });
    }
    configuration
}
