//! The world itself, and the mouse and keys that move the camera over it.

use eframe::egui::{Align, CursorIcon, Key, Layout, Rect, Response, Sense, Ui, UiBuilder, vec2};

use super::Panel;
use crate::simulation::{Request, View};
use crate::view2d::{Camera, Gpu, WorldPainter, bounds};
use crate::widgets::{Control, Icon};

const ZOOM_IN: Control = Control::new("Zoom in", Icon::Plus).key(Key::Plus).repeating();
const ZOOM_OUT: Control = Control::new("Zoom out", Icon::Minus).key(Key::Minus).repeating();
const FIT: Control = Control::new("Fit the world", Icon::Fit).key(Key::Num0);

const ZOOM_PER_PRESS: f32 = 1.5;
const SCROLL_PER_DOUBLING: f32 = 140.0;

pub struct World {
    painter: Option<WorldPainter>,
    /// `None` keeps the whole world in sight, until the user pans or zooms.
    camera: Option<Camera>,
    /// What "the whole world" is. It only grows during a run, so that roamers do not shake it.
    bounds: Rect,
    run: u64,
}

impl World {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self { painter: gpu.map(WorldPainter::new), camera: None, bounds: Rect::NOTHING, run: 0 }
    }

    fn fitted(&self, screen: Rect) -> Camera {
        // The sides are wider, to keep the world clear of the buttons.
        Camera::fit(self.bounds, screen.shrink2(vec2(Control::SIZE, 0.0)))
    }

    fn camera_mut(&mut self, screen: Rect) -> &mut Camera {
        let fitted = self.fitted(screen);
        self.camera.get_or_insert(fitted)
    }

    fn fit(&mut self, view: &View) {
        self.camera = None;
        self.bounds = bounds(&view.scene);
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, view: &View) {
        let screen = response.rect;
        if response.dragged() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            self.camera_mut(screen).pan(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| {
                input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_DOUBLING).exp2()
            });
            if factor != 1.0 {
                self.camera_mut(screen).zoom(factor, pointer, screen);
            }
        }
        if response.double_clicked() {
            self.fit(view);
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, screen: Rect, view: &View) {
        let corner = UiBuilder::new().max_rect(screen.shrink(8.0)).layout(Layout::bottom_up(Align::Max));
        let ui = &mut ui.new_child(corner);
        ui.spacing_mut().item_spacing.y = 4.0;
        if FIT.show(ui) {
            self.fit(view);
            ui.ctx().request_repaint();
        }
        for (control, factor) in [(ZOOM_OUT, 1.0 / ZOOM_PER_PRESS), (ZOOM_IN, ZOOM_PER_PRESS)] {
            if control.show(ui) {
                self.camera_mut(screen).zoom(factor, screen.center(), screen);
                ui.ctx().request_repaint();
            }
        }
    }
}

impl Panel for World {
    fn show(&mut self, ui: &mut Ui, view: &View, _requests: &mut Vec<Request>) {
        if self.run != view.run {
            (self.run, self.bounds) = (view.run, Rect::NOTHING);
        }
        self.bounds |= bounds(&view.scene);

        let screen = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(screen, Sense::CLICK | Sense::DRAG);
        self.follow_pointer(ui, &response, view);

        let camera = self.camera.unwrap_or_else(|| self.fitted(screen));
        if let Some(painter) = &mut self.painter {
            painter.paint(&ui.painter_at(screen), camera.viewport(screen), view);
        }
        self.show_buttons(ui, screen, view);
    }
}
